// The cutaway that can be turned. It shows the same view as the plan viewer, in a frame that the page has sized, and needs
// viewer.css. A drag or the arrow keys turn it, and with Shift they slide it. Making one throws where there is no WebGL.

import { make } from "./elements.js";
import { clamp, followGestures } from "./gestures.js";
import { meshOf, STRIDE } from "./mesh.js";
import { Renderer } from "./renderer.js";

const TURN_PER_PX = 0.006;
const TILTS = [0.2, Math.PI / 2];
const MOST_ZOOM = 20;
const HEADROOM_M = 1.5;

export class ModelViewer {
  turn = 0;
  tilt = 0;
  #zoom = 1;
  #shift = [0, 0]; // metres on the picture, with y up
  #frame;
  #canvas = make("canvas");
  #renderer;
  #model;
  #floor;
  #pixels = 1; // to a metre
  #waiting = false;

  constructor(frame) {
    this.#renderer = new Renderer(this.#canvas);
    this.#frame = frame;
    frame.replaceChildren(this.#canvas);
    frame.classList.add("plan-viewer", "model-viewer");
    frame.tabIndex = 0;
    new ResizeObserver(() => this.#redraw()).observe(frame);
    followGestures(frame, {
      drag: (right, down, event) => this.#drag(right, down, event.shiftKey),
      zoom: (factor, event) => this.zoom(factor, event && [event.clientX, event.clientY]),
      fit: () => this.fit(),
      isZoomed: () => this.#zoom > 1,
    });
  }

  show({ model }) {
    const mesh = meshOf(model);
    [this.#model, this.#floor] = [model, mesh.floor];
    this.#renderer.load(mesh);
    this.fit();
  }

  fit() {
    if (!this.#model) return;
    [this.turn, this.tilt, this.#zoom, this.#shift] = [this.#model.turn, this.#model.tilt, 1, [0, 0]];
    this.#redraw();
  }

  zoom(factor, screen) {
    const { left, top, width, height } = this.#frame.getBoundingClientRect();
    const off = screen ? [screen[0] - left - width / 2, top + height / 2 - screen[1]] : [0, 0];
    const grown = clamp(this.#zoom * factor, 1, MOST_ZOOM) / this.#zoom;
    this.#zoom *= grown;
    this.#shift = this.#shift.map((metres, axis) => (this.#zoom > 1.001 ? metres + (off[axis] / this.#pixels) * (1 / grown - 1) : 0));
    this.#pixels *= grown;
    this.#redraw();
  }

  #drag(right, down, slides) {
    if (slides) this.#shift = [this.#shift[0] + right / this.#pixels, this.#shift[1] - down / this.#pixels];
    else [this.turn, this.tilt] = [this.turn - right * TURN_PER_PX, clamp(this.tilt + down * TURN_PER_PX, ...TILTS)];
    this.#redraw();
  }

  // The least and the most that the floor reaches across the picture, and up it.
  #extent() {
    const [cos, sin] = [Math.cos(this.turn), Math.sin(this.turn)];
    const extent = [[Infinity, -Infinity], [Infinity, -Infinity]];
    for (let at = 0; at < this.#floor.length; at += STRIDE) {
      const [x, y] = [this.#floor[at], this.#floor[at + 1]];
      [x * cos + y * sin, (y * cos - x * sin) * Math.sin(this.tilt)].forEach((value, axis) => {
        extent[axis] = [Math.min(extent[axis][0], value), Math.max(extent[axis][1], value + axis * HEADROOM_M)];
      });
    }
    return extent;
  }

  #redraw() {
    if (this.#waiting) return;
    this.#waiting = true;
    requestAnimationFrame(() => {
      this.#waiting = false;
      if (this.#model && this.#frame.clientWidth) this.#draw();
    });
  }

  #draw() {
    const size = [this.#frame.clientWidth, this.#frame.clientHeight];
    const extent = this.#extent();
    const spans = extent.map(([least, most]) => most - least);
    const sharpness = Math.max(devicePixelRatio, 1.5);
    [this.#canvas.width, this.#canvas.height] = size.map((side) => Math.round(side * sharpness));
    this.#pixels = 0.96 * this.#zoom * Math.min(size[0] / spans[0], size[1] / spans[1]);
    this.#frame.classList.toggle("zoomed", this.#zoom > 1);
    this.#renderer.draw({
      turn: [Math.cos(this.turn), Math.sin(this.turn)],
      tilt: [Math.cos(this.tilt), Math.sin(this.tilt)],
      scale: size.map((side) => (2 * this.#pixels) / side),
      shift: extent.map(([least, most], axis) => this.#shift[axis] - (least + most) / 2),
      fall: this.#model.shadow,
      reach: [spans[1] / Math.sin(this.tilt) + 2 * HEADROOM_M],
    });
  }
}
