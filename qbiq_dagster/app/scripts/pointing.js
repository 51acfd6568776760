// Lets someone give points on a plan, by mouse, touch or keys.
//
// A tool has a `shape`: "point", "line" (two points), "box" (two corners) or "area" (a box that is dragged, or corners
// that are clicked one by one). Its `done` gets the points and the last event.

import { apart, corners, nearest } from "./geometry.js";

const SNAP_PX = 9;
const KEY_STEP_PX = 16; // or one, with Shift
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const POINTS = { point: 1, line: 2, box: 2, area: Infinity };

export class Pointing {
  tool = null;
  snaps = []; // the points that a nearby one is taken to mean
  isPanning = false; // the space bar is held
  #points = [];
  #at = null;
  #free = null; // where the pointer is, before it snaps
  #isDragging = false;
  #viewer;
  #frame;
  #redraw;

  constructor(viewer, frame, redraw) {
    [this.#viewer, this.#frame, this.#redraw] = [viewer, frame, redraw];
    const on = (type, act) => viewer.addEventListener(type, (told) => this.tool && act(told.detail, told));
    on("point", ({ at }) => this.#move(at));
    on("drag", ({ at }) => this.#move(at));
    on("pick", ({ at, event }, told) => {
      told.stopImmediatePropagation();
      this.#move(at);
      this.#place(event);
    });
    on("grab", ({ at }, told) => {
      if (this.tool.shape === "point" || this.#points.length || this.isPanning) return;
      told.preventDefault();
      [this.#points, this.#isDragging] = [[this.#snapped(at)], true];
    });
    on("drop", ({ at, event }) => {
      const [from] = this.#points;
      this.#clear();
      if (at && from) this.#finish([from, this.#snapped(at)], event);
    });
    frame.addEventListener("dblclick", (event) => this.tool && event.stopImmediatePropagation(), { capture: true });
    frame.addEventListener("keydown", (event) => this.#key(event), { capture: true });
    for (const type of ["keyup", "blur"]) frame.addEventListener(type, () => (this.isPanning = false));
  }

  use(tool) {
    this.tool = tool;
    this.#frame.classList.toggle("pointing", Boolean(tool));
    if (tool) this.#frame.focus({ preventScroll: true });
    this.#clear();
  }

  // What has been given so far, for the viewer's overlay.
  get marks() {
    if (!this.tool) return [];
    const points = [...this.#points, ...(this.#at ? [this.#at] : [])];
    const isBox = points.length === 2 && (this.tool.shape === "box" || (this.tool.shape === "area" && this.#isDragging));
    const shape = isBox ? { polygon: corners(points) } : points.length > 2 ? { polygon: points } : { line: points };
    return [{ ...shape, class: "draft" }, ...points.map((point) => ({ point, r: 4, class: "handle" }))];
  }

  get #pixel() {
    return apart(this.#viewer.toFloor([0, 0]), this.#viewer.toFloor([1, 0]));
  }

  #clear() {
    [this.#points, this.#isDragging] = [[], false];
    this.#redraw();
  }

  // To a corner of the drawing, or else into line with the corner before or the first.
  #snapped(at) {
    if (this.tool.shape === "point") return at;
    const within = SNAP_PX * this.#pixel;
    const guides = this.#isDragging || !this.#points.length ? [] : [this.#points.at(-1), this.#points[0]];
    const lined = at.map((value, axis) => guides.find((point) => Math.abs(point[axis] - value) < within / 2)?.[axis] ?? value);
    return nearest(this.#points.slice(0, 1), at, within) ?? nearest(this.snaps, at, within) ?? lined;
  }

  #move(at) {
    [this.#free, this.#at] = [at, at && this.#snapped(at)];
    this.#redraw();
  }

  #place(event) {
    const ends = this.#points.length ? [this.#points[0], this.#points.at(-1)] : [];
    const isClosing = nearest(ends, this.#at, (SNAP_PX / 2) * this.#pixel);
    if (!isClosing) this.#points.push(this.#at);
    if (this.#points.length === POINTS[this.tool.shape] || (isClosing && this.#points.length > 1)) this.#finish(this.#points, event);
    this.#redraw();
  }

  #finish(points, event) {
    this.#clear();
    this.tool.done(points.map((point) => point.map((value) => Math.round(1000 * value) / 1000)), event);
  }

  #key(event) {
    if (event.key === " ") {
      event.preventDefault();
      this.isPanning = true;
    }
    if (!this.tool || !this.#viewer.view) return;
    const { left, top, width, height } = this.#frame.getBoundingClientRect();
    const here = this.#free ? this.#viewer.toScreen(this.#free) : [left + width / 2, top + height / 2];
    const step = ARROWS[event.key]?.map((sign) => sign * (event.shiftKey ? 1 : KEY_STEP_PX));
    if (step) this.#move(this.#viewer.toFloor(here.map((value, axis) => value + step[axis])));
    else if (event.key === "Enter") {
      this.#move(this.#viewer.toFloor(here));
      this.#place(event);
    } else if (event.key === "Backspace" && this.#points.length) this.#points.pop();
    else if (event.key === "Escape" && this.#points.length) this.#points = [];
    else return;
    event.preventDefault();
    event.stopImmediatePropagation();
    this.#redraw();
  }
}
