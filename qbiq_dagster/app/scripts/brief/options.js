// How the layouts are ranked, priced and presented.

import { field, iconButton, input, select } from "../controls.js";
import { h } from "../dom.js";
import { attach, chooser } from "../files.js";
import { about } from "../server.js";

const UNITS = [[null, "Metric"], ["imperial", "Imperial"]];
const MOST_WEIGHT = 8;

function file(project, role, label, none) {
  const name = project.fileName(role);
  return field(label, h("div.row.file", {},
    chooser(name ?? none, [role], ([chosen]) => attach(project, role, chosen), { class: "grow", "aria-label": `${label}: ${name ?? none}` }),
    name && iconButton("close", `Remove ${name}`, () => project.set("files", { [role]: null }))));
}

function weights(project) {
  const given = { ...about.weights, ...project.part("options").weights };
  return Object.entries(about.criteria).map(([name, meaning]) => {
    const label = name[0].toUpperCase() + name.slice(1).replace("_", " ");
    const oninput = ({ target }) => project.set("options", { weights: { ...given, [name]: target.valueAsNumber } });
    return field(`${label}: ${given[name]}`, h("input", { type: "range", "aria-label": label, title: meaning, min: 0, max: MOST_WEIGHT, step: 0.5, value: given[name], oninput }));
  });
}

export function options(project) {
  const [given, brand] = [project.part("options"), project.part("brand")];
  const choice = (label, key, all, value = given[key]) => field(label, select(label, all, value, (now) => project.set("options", { [key]: now })));
  const branded = (label, key, more) => field(label, input(label, brand[key], (value) => project.set("brand", { [key]: value }), more));
  const seed = (text) => project.set("options", { seed: /^\d{1,9}$/.test(text) ? Number(text) : null });
  return [
    h("section.card", {},
      h("header", {}, h("h2", {}, "Documents")),
      h("div.fields", {},
        choice("Units", "units", UNITS), branded("Your firm", "firm"), branded("Client", "client"),
        branded("Contact", "contact"), branded("Colour", "colour", { placeholder: "navy, or #1f5a7a" }), file(project, "logo", "Logo", "None"))),
    h("details.card", {},
      h("summary", {}, h("h2", {}, "Prices, escape rules and ranking")),
      h("div.fields", {},
        file(project, "prices", "Price book", "Built-in estimates"),
        choice("Escape rules", "escape_rules", Object.entries(about.rules), given.escape_rules ?? Object.keys(about.rules)[0]),
        field("Seed", input("Seed", given.seed, seed, { placeholder: "0: another gives other layouts", inputmode: "numeric" })),
        weights(project))),
  ];
}
