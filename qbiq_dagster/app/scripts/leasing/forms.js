// What a comparison, a stack and a split each ask for. A form gives its `body`, the `study` to run, and its button's words.

import { go } from "../address.js";
import { button, counted, cover, field, iconButton, input, select, stepper } from "../controls.js";
import { h } from "../dom.js";
import { begin, chooser } from "../files.js";
import { about } from "../server.js";

const RENT = { rentable: ["Rentable area", "m² or sq ft"], rent: ["Rent", "Per m² or sq ft"], term: ["Term", "Years"], rent_free: ["Rent-free", "Months"] };
const SUITES = [40, 30, 30];
const LEAST_SHARE = 5;

const pictureOf = ({ id, changed }) => h("div.cover", {}, cover(`/api/projects/${id}/cover.svg?at=${changed}`));

function compare(project, projects, set) {
  const { compared = [], rents = {} } = project.part("leasing");
  const floors = projects.filter(({ id }) => id === project.id || compared.includes(id)).map(({ id }) => id);
  async function add(files) {
    set({ compared: [...compared, ...(await begin(files)).map(({ id }) => id)] });
    go(location.href);
  }
  function row(each) {
    const { id, name } = each;
    const isOn = floors.includes(id);
    const onchange = () => set({ compared: isOn ? compared.filter((other) => other !== id) : [...compared, id] });
    const setRent = (key, text) => set({ rents: { ...rents, [id]: { ...rents[id], [key]: text ?? undefined } } });
    return h("li", { "data-key": id },
      h("label", {}, h("input", { type: "checkbox", checked: isOn, disabled: id === project.id, onchange }), pictureOf(each), h("strong", {}, name)),
      isOn && h("div.fields", {}, Object.entries(RENT).map(([key, [label, placeholder]]) =>
        field(label, input(`${label} of ${name}`, rents[id]?.[key], (text) => setRent(key, text), { placeholder })))));
  }
  return {
    body: [
      h("div.row", {}, h("p.help.grow", {}, "Tick the floors on the shortlist. If each has its rent, they are ranked by cost over the lease."),
        chooser("Add floors", ["floor"], add, { class: "small", multiple: true })),
      h("ul.floors", {}, projects.map(row)),
    ],
    study: floors.length > 1 && floors.length <= about.most.compare && { floors, rents },
    words: floors.length > 1 ? `Compare ${floors.length} floors` : "Tick another floor",
  };
}

function stack(project, projects, set) {
  const byId = new Map(projects.map((each) => [each.id, each]));
  const floors = (project.part("leasing").stacked ?? [project.id, project.id]).filter((id) => byId.has(id));
  const options = projects.map(({ id, name }) => [id, name]);
  const row = (id, at) => h("li", {},
    h("span.level", {}, at + 1), pictureOf(byId.get(id)),
    select(`Floor ${at + 1}`, options, id, (now) => set({ stacked: floors.with(at, now) }), { class: "grow" }),
    iconButton("remove", `Remove floor ${at + 1}`, () => set({ stacked: floors.toSpliced(at, 1) })));
  const add = () => set({ stacked: [...floors, floors.at(-1) ?? project.id] });
  return {
    body: [
      h("div.row", {}, h("p.help.grow", {}, "The lowest floor is at the bottom. A typical floor can be used more than once."),
        button("Add a floor on top", add, { class: "small", icon: "add", disabled: floors.length >= about.most.stack })),
      h("ul.floors", {}, floors.map(row).toReversed()),
    ],
    study: floors.length > 1 && { floors },
    words: floors.length > 1 ? `Stack over ${floors.length} floors` : "Add another floor",
  };
}

function split(project, _, set) {
  const suites = project.part("leasing").suites ?? SUITES;
  const percent = (share) => `${Math.round((100 * share) / suites.reduce((sum, each) => sum + each))}%`;
  const setCount = (count) => count >= 2 && count <= about.most.split && set({ suites: Array.from({ length: count }, (__, at) => suites[at] ?? suites.at(-1)) });
  const slider = (share, at) => field(`Suite ${at + 1}: ${percent(share)}`, h("input", {
    type: "range", "aria-label": `Share of suite ${at + 1}`, min: LEAST_SHARE, max: 100, value: share,
    oninput: ({ target }) => set({ suites: suites.with(at, target.valueAsNumber) }),
  }));
  return {
    body: [
      h("p.help", {}, "The floor is cut into suites on a common corridor. Each is planned to a brief that is worked out from its area."),
      field("Suites", stepper("Suites", suites.length, setCount, { least: 2, most: about.most.split })),
      h("div.shares", { "aria-hidden": "true" }, suites.map((share) => h("span", { style: `flex:${share}` }, percent(share)))),
      h("div.fields", {}, suites.map(slider)),
    ],
    study: { floors: [project.id], suites },
    words: `Split into ${counted(suites.length, "suite")}`,
  };
}

export const KINDS = {
  compare: { label: "Compare", question: "Which building suits this brief best?", form: compare },
  stack: { label: "Stack", question: "How does this brief share out over several floors?", form: stack },
  split: { label: "Split", question: "How does this floor divide into suites to let?", form: split },
};
