// The layout that is open, as a plan that can be edited or as a model that can be turned.

import { ModelViewer } from "../../../writers/scripts/model.js";
import { PlanViewer } from "../../../writers/scripts/viewer.js";
import { go, listed, query, withQuery } from "../address.js";
import { hint, zoomButtons } from "../canvas.js";
import { segments, spinner } from "../controls.js";
import { fill, h } from "../dom.js";
import { toast } from "../notices.js";
import { Editor } from "./editor.js";

const VIEWS = [[null, "Plan"], ["3d", "3D"]];
const LAYERS = { daylight: "Daylight", escape: "Escape" }; // any others of a view are on from the start
const CHANGES = "changes";

export class Stage {
  #frame = h("div.frame", { role: "application", "aria-label": "The plan. Choose a room under Rooms to edit it from the keyboard." });
  #solid = h("div.frame", { role: "application", "aria-label": "The model. The arrow keys turn it.", hidden: true });
  #over = h("div.over");
  #plan = new PlanViewer(this.#frame);
  #model = null;
  #modelled = null;

  constructor(screen, signal) {
    this.editor = new Editor(this.#plan, this.#frame, screen, signal);
    this.node = h("div.canvas", {}, this.#frame, this.#solid, this.#over, this.editor.handles, this.editor.refusal);
  }

  get layers() {
    const always = Object.keys(this.#plan.view?.legends ?? {}).filter((name) => name !== "plan" && !(name in LAYERS) && name !== query().get("hide"));
    return [...always, ...listed("layers"), ...(query().get("tab") === "escape" ? ["escape"] : [])];
  }

  #showModel(view) {
    try {
      this.#model ??= new ModelViewer(this.#solid);
    } catch (error) {
      toast(error.message, "bad");
      return go(withQuery({ view: null }), { replace: true });
    }
    if (this.#modelled !== view) this.#model.show((this.#modelled = view));
  }

  #layerButtons() {
    const chosen = listed("layers");
    const isMarked = query().get("hide") !== CHANGES;
    const toggled = (name) => (chosen.includes(name) ? chosen.filter((each) => each !== name) : [...chosen, name]);
    return h("div.segments", { role: "group", "aria-label": "Layers" }, Object.entries(LAYERS).map(([name, label]) =>
      h("button", { type: "button", "aria-pressed": String(chosen.includes(name)), onclick: () => go(withQuery({ layers: toggled(name) }), { replace: true }) }, label)),
    CHANGES in this.#plan.view.legends &&
      h("button", { type: "button", "aria-pressed": String(isMarked), onclick: () => go(withQuery({ hide: isMarked && CHANGES }), { replace: true }) }, "Last change"));
  }

  // `isChange` says that it is the same layout, a step on or back.
  show(shown, isChange) {
    const view = shown.asBuilt ?? shown.details.view;
    const isSolid = query().get("view") === "3d";
    const isEdited = !isSolid && !shown.asBuilt;
    [this.#frame.hidden, this.#solid.hidden] = [isSolid, !isSolid];
    if (this.#plan.view !== view) this.#plan.show(view, { keepZoom: isChange });
    if (isSolid) this.#showModel(view);
    this.#plan.showLayers(this.layers);
    this.editor.show(isEdited ? shown : null, isChange);
    const { hint: words, isBusy } = this.editor;
    this.node.setAttribute("aria-busy", String(isBusy));
    fill(this.#over,
      h("div.top", {}, isEdited && this.editor.tools,
        words ? hint(isBusy && spinner(), words) : h("p.tip", {}, isEdited ? "Click a room to change it, or drag it to move or swap it." : isSolid ? "Drag to turn it." : "The floor as it stands today.")),
      h("div.bottom", {},
        h("div.island", {}, segments("View", shown.job.asBuilt ? [...VIEWS, ["built", "As built"]] : VIEWS, query().get("view"), (now) => go(withQuery({ view: now })))),
        !isSolid && h("div.island", {}, this.#layerButtons()),
        zoomButtons(() => (isSolid ? this.#model : this.#plan))));
  }
}
