// The floor: what was understood, over the original, and corrected by pointing.

import { PlanViewer } from "../../../writers/scripts/viewer.js";
import { query, withQuery } from "../address.js";
import { hint, zoomButtons } from "../canvas.js";
import { iconButton, segments, spinner, state, tick, waiting } from "../controls.js";
import { fill, followKeys, h } from "../dom.js";
import { apart, middleOf, pointsOf, ringOf } from "../geometry.js";
import { icon } from "../icons.js";
import { ask, toast } from "../notices.js";
import { Pointing } from "../pointing.js";
import { following } from "../project.js";
import { send } from "../server.js";
import { doubtsOf, panel, worded } from "./panel.js";
import { corrections, rescaled, TOOLS } from "./tools.js";
import { hasOriginal, showReading } from "./underlay.js";

const SHOWS = [[null, "Both"], ["reading", "As read"], ["original", "Original"]];

function markOf(points, isArea, name) {
  if (points.length === 1) return { point: points[0], r: 7, class: name };
  return { [isArea ? "polygon" : "line"]: isArea ? ringOf(points) : points, class: name };
}

const KEY = { free: "Free floor", core: "Core", entrances: "Entrance", exits: "Exit", assumed: "Assumed" };
const key = () => h("ul.key.tip", {}, Object.entries(KEY).map(([name, text]) => h("li", {}, h("i.dot", { class: name }), text)));

class FloorScreen {
  #reading = null;
  #read = null; // the corrections that it was read with
  #tool = null;
  #highlight = null;
  #wasPointed = false; // the change that is being read
  #undone = { undo: [], redo: [] };
  #tools = h("div.tools", { role: "toolbar", "aria-label": "Corrections", "aria-orientation": "vertical" });
  #frame = h("div.frame", { role: "application", "aria-label": "The floor. With a tool chosen, the arrow keys move a pointer and Enter clicks." });
  #over = h("div.over");
  #panel = h("aside.panel");
  #viewer = new PlanViewer(this.#frame);
  #pointing = new Pointing(this.#viewer, this.#frame, () => this.#drawMarks());
  #project;

  constructor(root, project, signal) {
    this.#project = project;
    root.append(h("div.workbench.floor", {}, this.#tools, h("div.canvas", {}, this.#frame, this.#over), this.#panel));
    project.addEventListener("change", () => this.#draw(), { signal });
    following(project, "floor", (reading) => this.#take(reading), signal);
    followKeys({
      ...Object.fromEntries(Object.entries(TOOLS).map(([name, { key }]) => [key, () => this.#use(name)])),
      v: () => this.#use(null),
      Escape: () => this.#use(null),
      "Mod+z": () => this.#step("undo", "redo"),
      "Mod+Shift+z": () => this.#step("redo", "undo"),
      "Mod+y": () => this.#step("redo", "undo"),
    }, signal);
    this.#draw();
  }

  get #drawing() {
    return this.#project.part("drawing");
  }

  #take(reading) {
    if (reading.error) return fill(this.#over, state("The floor cannot be shown", reading.error.message));
    const wasPointed = this.#wasPointed;
    this.#wasPointed = false;
    if (wasPointed && this.#reading.floor && !reading.floor) { // a slip of the mouse must not take the floor away
      toast(`Not changed. ${worded(reading.question, this.#project)}`, "bad");
      return this.#apply(this.#undone.undo.pop());
    }
    const isSamePlan = this.#reading?.floor && reading.floor && this.#reading.sheet?.scale === reading.sheet?.scale && ["page", "storey", "units"].every((key) => this.#read[key] === this.#project.kept.drawing[key]);
    [this.#reading, this.#read] = [reading, this.#project.kept.drawing];
    this.#pointing.snaps = [...reading.lines, ...(reading.floor?.edges ?? [])].flatMap(pointsOf);
    this.#show(isSamePlan);
  }

  #show(keepZoom) {
    const picture = `/api${this.#project.path}/sheet.png?${new URLSearchParams({ file: this.#project.kept.files.floor, ...(this.#read.page && { page: this.#read.page }) })}`;
    showReading(this.#viewer, this.#frame, this.#reading, { picture, isWhole: query().has("whole"), keepZoom });
    this.#draw();
  }

  #look(values) {
    history.replaceState(null, "", withQuery(values));
    this.#show(!("whole" in values));
  }

  #correct(values) {
    this.#undone = { undo: [...this.#undone.undo, this.#apply(values)], redo: [] };
    this.#highlight = null;
    this.#draw();
  }

  // Returns the change that would undo it.
  #apply(values) {
    const before = this.#drawing;
    this.#project.set("drawing", values);
    this.#project.save();
    return Object.fromEntries(Object.keys(values).map((key) => [key, before[key] ?? null]));
  }

  #step(from, to) {
    this.#wasPointed = false;
    if (this.#undone[from].length) this.#undone[to].push(this.#apply(this.#undone[from].pop()));
    this.#draw();
  }

  // Places are in metres, so a sheet needs its scale before anything can be drawn on it.
  #offers(name) {
    const { sheet, floor } = this.#reading ?? {};
    if (name === "scale") return Boolean(sheet);
    return sheet ? Boolean(sheet.scale) : Boolean(floor || this.#reading?.lines.length);
  }

  #use(name) {
    if (name && !this.#offers(name)) {
      if (!this.#offers("scale")) return;
      toast("First set the scale, so that what you draw has a size.");
      name = "scale";
    }
    this.#tool = name;
    this.#pointing.use(name && { shape: TOOLS[name].shape, done: (points, event) => this.#pointed(TOOLS[name], points, event) });
    this.#draw();
  }

  async #pointed(tool, points, event) {
    if (tool.isOnce && !event.shiftKey) this.#use(null);
    this.#wasPointed = Boolean(tool.changes);
    if (tool.changes) return this.#correct(tool.changes(points, { drawing: this.#drawing, floor: this.#reading.floor, event }));
    const typed = await ask({ title: "How far apart are they?", text: "The true distance, in metres or with a unit.", typed: "", placeholder: "12.5 m, or 41 ft", yes: "Set the scale" });
    if (!typed) return;
    const [metres, { scale }] = [await send("POST", "/length", { typed }), this.#reading.sheet];
    const onSheet = points.flat().map((value) => value / (scale ?? 1));
    this.#correct({ ...(scale && rescaled(this.#drawing, metres / apart(...points))), scale: null, area: null, distance: [...onSheet, metres] });
  }

  #drawMarks() {
    if (!this.#reading) return;
    const doors = ["doors", "exits", "entrances"].flatMap((kind) =>
      (this.#reading.floor?.[kind] ?? []).map(({ at, assumed }) => ({ point: at, r: 5, class: `door ${kind}${assumed ? " assumed" : ""}` })));
    this.#viewer.overlay([
      ...(this.#reading.floor?.built ?? []).flatMap(({ label, ring }) => [{ polygon: ring, class: "built" }, { point: middleOf(ring), text: label, class: "built-label" }]),
      ...doors,
      ...corrections(this.#drawing).map(({ key, points, isArea }) => markOf(points, isArea, `given ${key}`)),
      ...doubtsOf(this.#reading).filter(({ place }) => place).flatMap(({ place, number, kind }) =>
        [{ point: place, r: 10, class: `marker ${kind}` }, { point: place, text: String(number), class: "marker-number" }]),
      ...(this.#highlight ? [{ ...markOf(this.#highlight, true, "highlight"), r: 20 }] : []),
      ...this.#pointing.marks,
    ]);
  }

  #toolButton(name, label, key) {
    const isOff = name && !this.#offers(name);
    if (name === "scale" && isOff) return null;
    return h("button.tool", { type: "button", title: `${label} (${key.toUpperCase()})`, "aria-pressed": String(this.#tool === name), disabled: isOff, onclick: () => this.#use(name) },
      icon(name ?? "pointer"), h("span", {}, label));
  }

  #overlays() {
    const reading = this.#reading;
    if (!reading) return waiting("Reading the drawing", "A large drawing or a scan can take a minute.");
    const isStale = JSON.stringify(this.#read) !== JSON.stringify(this.#drawing);
    return [
      !reading.floor && !hasOriginal(reading) && state("Nothing can be drawn yet", "Answer the question beside this, or drop another file."),
      h("div.top", {}, isStale ? hint(spinner(), "Reading it again") : this.#tool ? hint(TOOLS[this.#tool].hint) : reading.floor && key()),
      h("div.bottom", {},
        h("div.island", {},
          iconButton("undo", "Undo", () => this.#step("undo", "redo"), { disabled: !this.#undone.undo.length }),
          iconButton("redo", "Redo", () => this.#step("redo", "undo"), { disabled: !this.#undone.redo.length })),
        reading.floor && hasOriginal(reading) && h("div.island", {}, segments("Show", SHOWS, query().get("show"), (show) => this.#look({ show }))),
        reading.floor && hasOriginal(reading) && h("div.island.padded", {}, tick("Whole sheet", query().has("whole"), (isOn) => this.#look({ whole: isOn && "yes" }))),
        zoomButtons(() => this.#viewer)),
    ];
  }

  #draw() {
    this.#frame.dataset.show = this.#reading?.floor ? (query().get("show") ?? "both") : "original";
    fill(this.#tools, this.#toolButton(null, "Look", "v"), Object.entries(TOOLS).map(([name, { label, key }]) => this.#toolButton(name, label, key)));
    fill(this.#over, this.#overlays());
    fill(this.#panel, this.#reading && panel(this.#project, this.#reading, {
      correct: (values) => this.#correct(values),
      use: (name) => this.#use(name),
      highlight: (points) => {
        this.#highlight = points;
        this.#drawMarks();
      },
    }));
    this.#drawMarks();
  }
}

export const floorScreen = (...given) => new FloorScreen(...given);
