// Editing on the plan: what is selected, what a drag means, and why a change was refused.

import { itemAt } from "../../../writers/scripts/picking.js";
import { anchored } from "../canvas.js";
import { iconButton } from "../controls.js";
import { fill, followKeys, h } from "../dom.js";
import { middleOf } from "../geometry.js";
import { toast } from "../notices.js";
import { Pointing } from "../pointing.js";
import { send } from "../server.js";
import { editingTools, handles } from "./handles.js";

const HINTS = {
  move: "Click where it should go.",
  swap: "Click the room to swap it with.",
  replan: "Drag over the part to plan again. What is pinned stays.",
};
const isSpace = (item) => Boolean(item?.tag);

export class Editor {
  handles = h("div.island.handles", { role: "toolbar", "aria-label": "The selection", hidden: true });
  refusal = h("div.refusal", { role: "alert", hidden: true });
  #shown = null; // the job, its card and the card's details
  #selected = null; // an id
  #tool = null;
  #busy = null; // what is being done
  #drag = [];
  #refused = []; // marks
  #viewer;
  #frame;
  #pointing;
  #anchor;
  #screen;

  // `screen` has draw(), take(job) for a job that has changed, and reload().
  constructor(viewer, frame, screen, signal) {
    [this.#viewer, this.#frame, this.#screen] = [viewer, frame, screen];
    this.#pointing = new Pointing(viewer, frame, () => this.#drawMarks());
    this.#anchor = { handles: anchored(this.handles, viewer, frame), refusal: anchored(this.refusal, viewer, frame) };
    viewer.addEventListener("pick", ({ detail }) => this.select(detail.item?.kind === "spare" ? null : detail.id));
    for (const type of ["pick", "point"]) {
      viewer.addEventListener(type, ({ detail }) => frame.classList.toggle("on-selection", detail.id === this.#selected));
    }
    viewer.addEventListener("grab", (told) => this.#isDraggable(told.detail) && told.preventDefault());
    viewer.addEventListener("drag", ({ detail }) => this.#tool || this.#dragged(detail));
    viewer.addEventListener("drop", ({ detail }) => this.#drag.length && this.#dropped(detail));
    const { remove, pin, goToStep, use } = this.act;
    const step = (by) => () => goToStep(this.#shown?.job.at + by);
    const escape = () => (this.#tool ? use(null) : this.select(null));
    followKeys({ Delete: remove, Backspace: remove, p: pin, m: () => use("move"), s: () => use("swap"), Escape: escape, "Mod+z": step(-1), "Mod+Shift+z": step(1), "Mod+y": step(1) }, signal);
  }

  act = {
    change: (change) => this.#change(change),
    use: (tool) => this.#use(tool),
    select: (id) => {
      this.select(id);
      this.handles.querySelector("select, button")?.focus();
    },
    remove: () => this.#item && this.#change({ remove: [this.#item.tag ?? this.#item.id] }),
    pin: () => {
      const { pins, benches } = this.#shown?.details ?? {};
      if (this.#item) this.#change({ [pins.includes(this.#selected) ? "unpin" : "pin"]: [this.#item.tag ?? benches[this.#selected] ?? this.#selected] });
    },
    goToStep: (to) => {
      const { job } = this.#shown ?? {};
      if (job?.steps[to]) this.#ask("Going to that step", `/jobs/${job.id}/step`, { to });
    },
  };

  get #item() {
    return this.#shown && this.#viewer.items.find((item) => item.id === this.#selected);
  }

  get hint() {
    return this.#busy ?? HINTS[this.#tool];
  }

  get isInUse() {
    return Boolean(this.#item || this.#tool);
  }

  get isBusy() {
    return Boolean(this.#busy);
  }

  get tools() {
    return editingTools(this.#shown.job, this.#shown.details, this.act);
  }

  // With null, nothing can be edited. The selection is kept only through a change.
  show(shown, isChange) {
    if (shown?.card.key !== this.#shown?.card.key) {
      const added = isChange && this.#shown && shown?.details.view.spaces.filter((space) => space.tag && !(space.id in this.#shown.details.areas));
      this.#selected = added?.length === 1 ? added[0].id : isChange ? this.#selected : null;
      this.#refuse(null);
    }
    this.#shown = shown;
    this.#draw();
  }

  select(id) {
    this.#selected = id;
    this.#refuse(null);
    this.#draw();
  }

  #isDraggable({ item, event }) {
    return !this.#tool && !this.#busy && !this.#pointing.isPanning && isSpace(item) && (event.pointerType === "mouse" || item.id === this.#selected);
  }

  #dragged({ at, item, from }) {
    const ghost = from.item.ring.map((point) => point.map((value, axis) => value + at[axis] - from.at[axis]));
    const target = isSpace(item) && item.id !== from.id && item;
    const words = target ? `Swap with ${target.tag}` : "Move here";
    this.#selected = from.id;
    this.#drag = [{ polygon: ghost, class: "draft" }, ...(target ? [{ polygon: target.ring, class: "target" }] : []), { point: middleOf(ghost), text: words }];
    this.#refuse(null);
    this.#draw();
  }

  #dropped({ at, item, from }) {
    const to = middleOf(this.#drag[0].polygon);
    if (at) this.#change(isSpace(item) && item.id !== from.id ? { swap: [from.item.tag, item.tag] } : { move: { [from.item.tag]: to } }, to);
    this.#drag = [];
    this.#draw();
  }

  #use(tool) {
    if (tool && (!this.#shown || (tool !== "replan" && !isSpace(this.#item)))) return;
    const done = (points) => {
      const [tag, other] = [this.#item?.tag, itemAt(this.#viewer.items.filter(isSpace), points[0])];
      if (tool === "swap" && !other) return;
      this.#use(null);
      const changes = { replan: { replan: points.flat() }, move: { move: { [tag]: points[0] } }, swap: { swap: [tag, other?.tag] } };
      this.#change(changes[tool], middleOf(points));
    };
    this.#tool = tool;
    this.#pointing.use(tool && { shape: tool === "replan" ? "box" : "point", done });
    this.#refuse(null);
    this.#screen.draw();
  }

  #change(change, place) {
    const { job, card } = this.#shown;
    return this.#ask(change.replan ? "Planning it again" : "Checking the change", `/jobs/${job.id}/layouts/${card.key}/changes`, { changes: [change] }, place);
  }

  async #ask(doing, path, body, place) {
    if (this.#busy) return;
    const { job } = this.#shown;
    this.#busy = doing;
    this.#refuse(null);
    this.#screen.draw();
    try {
      await this.#screen.take(await send("POST", path, { ...body, step: job.steps[job.at]?.id }));
    } catch (error) {
      if (error.status === 422) this.#refuse(error.finding, place);
      else toast(error.message, "bad");
      if (error.status === 409 || error.status === 404) await this.#screen.reload();
    } finally {
      this.#busy = null;
      this.#screen.draw();
    }
    if (document.activeElement === document.body) this.#frame.focus({ preventScroll: true });
  }

  #refuse(finding, asked) {
    const rings = this.#viewer.items.filter(({ id }) => finding?.ids?.includes(id)).map(({ ring }) => ring);
    const { left, top, width, height } = this.#frame.getBoundingClientRect();
    const place = finding && (finding.place ?? asked ?? (this.#item ? middleOf(this.#item.ring) : this.#viewer.toFloor([left + width / 2, top + height / 2])));
    this.#refused = finding ? [...rings.map((polygon) => ({ polygon, class: "refused" })), { point: place, class: "refused" }] : [];
    fill(this.refusal, finding && [h("p", {}, h("strong", {}, "Not changed. "), finding.sentence), iconButton("close", "Dismiss", () => this.select(this.#selected))]);
    this.#anchor.refusal(finding ? (itemAt(this.#viewer.items, place)?.ring ?? [place]) : []);
  }

  #drawMarks() {
    if (!this.#shown) return;
    const pinned = this.#viewer.items.filter(({ id }) => this.#shown.details.pins.includes(id));
    this.#viewer.overlay([
      ...pinned.flatMap(({ ring, kind }) => [{ polygon: ring, class: "pinned" }, ...(kind === "desk" ? [] : [{ point: ring[0], r: 5, class: "pinned" }])]),
      ...this.#refused, ...this.#drag, ...this.#pointing.marks,
    ]);
  }

  #draw() {
    const item = this.#item;
    const isFree = item && !this.#tool && !this.#drag.length && !this.#refused.length;
    if (this.#shown) this.#viewer.select(item ? [item.id] : []);
    fill(this.handles, item && handles(item, this.#shown.details, this.#shown.job.units, this.act));
    this.#anchor.handles(isFree ? item.ring : []);
    this.#drawMarks();
  }
}
