// The plan viewer. It shows what writers/view.py gives, in a frame that the page has sized, and needs viewer.css.
//
// Events. Each `detail` has `at` ([x, y] in the floor's metres), `item` (the room, zone, spare floor or open-plan desk
// there, or null), that item's `id`, and the browser's `event`.
//   point   The mouse moved. When it leaves the frame, `at` is null.
//   pick    A click or a tap.
//   grab    A press. Call preventDefault() to have the drag, which then does not pan. There follow:
//   drag    as it moves, and
//   drop    as it ends. `at` is null if it never moved or was cancelled. These two also have `from`, the grab's detail.

import { Camera } from "./camera.js";
import { makeSvg } from "./elements.js";
import { followGestures } from "./gestures.js";
import { itemAt, itemsOf } from "./picking.js";
import { Tooltip } from "./tooltip.js";

const screenOf = (event) => [event.clientX, event.clientY];

export class PlanViewer extends EventTarget {
  view = null;
  items = []; // each has a kind, id, name, team and ring; a space also has a tag, type, area, size and seats
  #frame;
  #camera;
  #svg;
  #layers = [];
  #tooltip = new Tooltip();
  #pointed = makeSvg("g", { class: "plan-pointed" });
  #selected = makeSvg("g", { class: "plan-selected" });
  #overlay = makeSvg("g", { class: "plan-overlay" });

  constructor(frame) {
    super();
    this.#frame = frame;
    this.#camera = new Camera(frame);
    frame.classList.add("plan-viewer");
    frame.tabIndex = 0;
    new ResizeObserver(() => this.#draw()).observe(frame);
    followGestures(frame, {
      drag: (right, down) => (this.#camera.drag(right, down), this.#draw()),
      zoom: (factor, event) => this.zoom(factor, event && screenOf(event)),
      fit: () => this.fit(),
      isZoomed: () => this.#camera.zoom > 1,
      hover: (event) => this.#point("point", event),
      tap: (event) => this.#point("pick", event),
      grab: (event) => this.#grab(event),
    });
  }

  // Clears the selection and the overlay. `keepZoom` suits a plan that has just been edited.
  show(view, { keepZoom = false } = {}) {
    this.view = view;
    this.items = itemsOf(view);
    this.#frame.innerHTML = view.svg;
    this.#svg = this.#frame.firstElementChild;
    this.#camera.whole = this.#svg.getAttribute("viewBox").split(" ").map(Number);
    for (const group of [this.#pointed, this.#selected, this.#overlay]) {
      group.replaceChildren();
      this.#svg.append(group);
    }
    this.#frame.append(this.#tooltip.node);
    this.showLayers(this.#layers);
    this.zoom(keepZoom ? 1 : 0);
  }

  // Which of the view's own layers are on: "daylight", "escape" and any other among the keys of its `legends`.
  showLayers(names) {
    this.#layers = names;
    this.#frame.dataset.layers = names.join(" ");
    for (const name of Object.keys(this.view?.legends ?? {})) {
      this.#svg.querySelector(`:scope > .${name}`)?.setAttribute("display", names.includes(name) ? "inline" : "none");
    }
  }

  select(ids) {
    const chosen = this.items.filter((item) => ids.includes(item.id));
    this.#selected.replaceChildren(...chosen.map((item) => this.#mark({ polygon: item.ring })));
  }

  // Each mark is { polygon: points }, { line: points }, { point } or { point, text }, in the floor's metres. Its other
  // keys, such as class or stroke, become attributes. Strokes, dots and text keep their size on the screen.
  overlay(marks) {
    this.#overlay.replaceChildren(...marks.map((mark) => this.#mark(mark)));
  }

  zoom(factor, screen) {
    this.#camera.zoomBy(factor, screen);
    this.#draw();
  }

  fit() {
    this.zoom(0);
  }

  // From [clientX, clientY] to [x, y] in the floor's metres.
  toFloor(screen) {
    const [a, b, c, d, e, f] = this.view.matrix;
    const [x, y] = this.#camera.toDrawing(screen);
    return [d * (x - e) - c * (y - f), a * (y - f) - b * (x - e)].map((value) => value / (a * d - b * c));
  }

  toScreen(point) {
    return this.#camera.toScreen(this.#toDrawing(point));
  }

  #toDrawing([x, y]) {
    const [a, b, c, d, e, f] = this.view.matrix;
    return [a * x + c * y + e, b * x + d * y + f];
  }

  #mark({ polygon, line, point, text, ...attributes }) {
    const points = (polygon ?? line ?? [point]).map((each) => this.#toDrawing(each));
    if (!point) return makeSvg(polygon ? "polygon" : "polyline", { points: points.join(" "), ...attributes });
    const mark = text ? makeSvg("text", attributes, text) : makeSvg("circle", { r: 6, ...attributes });
    return makeSvg("g", { style: `transform:translate(${points[0].join("px,")}px) scale(var(--pixel))` }, mark);
  }

  #draw() {
    this.#svg?.setAttribute("viewBox", this.#camera.viewBox.join(" "));
    this.#overlay.style.setProperty("--pixel", 1 / this.#camera.scale);
    this.#frame.classList.toggle("zoomed", this.#camera.zoom > 1);
    this.#tooltip.hide();
  }

  #tell(type, event, more = {}) {
    const at = event && this.view && this.toFloor(screenOf(event));
    const item = at && itemAt(this.items, at);
    const told = new CustomEvent(type, { detail: { at, item, id: item?.id ?? null, event, ...more }, cancelable: true });
    this.dispatchEvent(told);
    return told;
  }

  #point(type, event) {
    const { item } = this.#tell(type, event).detail;
    this.#pointed.replaceChildren(item ? this.#mark({ polygon: item.ring }) : "");
    if (item && (item.kind !== "desk" || item.team)) this.#tooltip.show(item, this.view.teams[item.team], event);
    else this.#tooltip.hide();
  }

  #grab(event) {
    const { defaultPrevented, detail: from } = this.#tell("grab", event);
    if (!defaultPrevented) return null;
    this.#tooltip.hide();
    return { move: (moved) => this.#tell("drag", moved, { from }), end: (ended) => this.#tell("drop", ended, { from }) };
  }
}
