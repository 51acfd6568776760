// The alternative that is open: its plan or its model, and its tables.

import { make } from "../scripts/elements.js";
import { ZOOM_STEP } from "../scripts/gestures.js";
import { legend } from "../scripts/legend.js";
import { ModelViewer } from "../scripts/model.js";
import { PlanViewer } from "../scripts/viewer.js";
import { change, listed, numbers, state } from "./address.js";
import { filesOf } from "./files.js";
import { detailsOf, layouts, options } from "./job.js";
import { inOrder } from "./order.js";
import { badges, find, findAll, on, programme, smallPrint, table } from "./parts.js";

const plan = new PlanViewer(find("#viewer"));
const boxes = findAll("[data-overlay]");
let model, modelled;

const shown = () => numbers("plan")[0] ?? 1;
const isSolid = () => state().get("view") === "3d" && !find("#solid").disabled;

// With no WebGL there is none, and the plan stays.
export function modelViewer(frame) {
  try {
    return new ModelViewer(frame);
  } catch (error) {
    find("#solid").disabled = true;
    find("#solid").parentNode.title = error.message;
  }
}

function showTables(layout, details) {
  find("#digest").replaceChildren(
    make("h3", {}, layout.title),
    make("p", {}, layout.trade),
    badges(layout.badges),
    make("p", { class: "lacks" }, layout.lacks),
    make("dl", { class: "headlines" }, layout.headlines.map(([label, text]) => make("div", {}, make("dt", {}, label), make("dd", {}, text)))),
    ...smallPrint(details.costNote));
  const card = (...children) => make("div", { class: "card" }, children);
  const tables = [details.teams, details.wishes, details.brief, details.cost, details.escape].filter(({ rows }) => rows.length);
  find("#details").replaceChildren(
    ...tables.map((content) => card(table(content))),
    card(make("h3", {}, `Build time: ${layout.texts.build_weeks}`), programme(details.programme), smallPrint("The phases overlap.")));
  find("#folded").replaceChildren(...[details.figures, details.schedule].map((content) =>
    make("details", { class: "card" }, make("summary", {}, content.title), table({ ...content, title: "" }))));
}

function showLayers(layout, { view, escape }) {
  const chosen = listed("layers");
  for (const box of boxes) [box.checked, box.disabled] = [chosen.includes(box.dataset.overlay), isSolid()];
  const always = Object.keys(view.legends).filter((name) => name !== "plan" && boxes.every((box) => box.dataset.overlay !== name));
  const layers = [...always, ...(isSolid() ? [] : chosen)];
  plan.showLayers(layers);
  const route = layers.includes("escape") ? `The longest walk is ${layout.texts.exit_walk_m}. ${escape.note}` : "";
  find("#legend").replaceChildren(legend(view, layers), ...smallPrint(route), ...smallPrint(view.tags && `Tags. ${view.tags}.`));
}

export async function showStage() {
  const layout = layouts[shown() - 1];
  find("#shown").value = layout.number;
  const [details, files] = await Promise.all([detailsOf(layout.number), filesOf(layout.number)]);
  if (layout.number !== shown()) return;
  if (plan.view !== details.view) {
    plan.show(details.view);
    showTables(layout, details);
    find("#files").replaceChildren(...files);
  }
  if (isSolid()) model ??= modelViewer(find("#model"));
  if (isSolid() && modelled !== details.view) model.show((modelled = details.view));
  find("#solid").checked = find("#viewer").hidden = isSolid();
  find("#model").hidden = !isSolid();
  showLayers(layout, details);
}

function step(by) {
  const order = (inOrder().length ? inOrder() : layouts).map((layout) => layout.number);
  const place = order.indexOf(shown());
  change({ plan: order.at(place < 0 ? Math.min(by, 0) : (place + by) % order.length) }, { isStep: true });
}

export async function open(number) {
  await change({ plan: number }, { isStep: true });
  find("#plan").scrollIntoView();
  find(isSolid() ? "#model" : "#viewer").focus({ preventScroll: true });
}

const viewer = () => (isSolid() ? model : plan);
find("#shown").append(...options());
on("#shown", "change", ({ target }) => change({ plan: target.value }, { isStep: true }));
on("#previous", "click", () => step(-1));
on("#next", "click", () => step(1));
on("#zoom-in", "click", () => viewer().zoom(ZOOM_STEP));
on("#zoom-out", "click", () => viewer().zoom(1 / ZOOM_STEP));
on("#zoom-fit", "click", () => viewer().fit());
on("#solid", "change", ({ target }) => change({ view: target.checked ? "3d" : "" }));
on("[data-overlay]", "change", () => change({ layers: boxes.filter((box) => box.checked).map((box) => box.dataset.overlay) }));
addEventListener("beforeprint", () => plan.fit());
