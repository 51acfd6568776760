// Which part of a drawing its frame shows.

import { clamp } from "./gestures.js";

const MOST_ZOOM = 60;

export class Camera {
  whole = [0, 0, 1, 1]; // the drawing's left, top, width and height
  zoom = 1;
  #x = 0.5; // the centre of the view, in shares of the whole
  #y = 0.5;
  #frame;

  constructor(frame) {
    this.#frame = frame;
  }

  // Pixels to one unit of the drawing.
  get scale() {
    return this.zoom * Math.min(this.#frame.clientWidth / this.whole[2], this.#frame.clientHeight / this.whole[3]) || 1;
  }

  get viewBox() {
    const [x, y] = this.#centre;
    const [width, height] = this.whole.slice(2).map((side) => side / this.zoom);
    return [x - width / 2, y - height / 2, width, height];
  }

  get #centre() {
    return [this.whole[0] + this.#x * this.whole[2], this.whole[1] + this.#y * this.whole[3]];
  }

  get #middle() {
    const { left, top, width, height } = this.#frame.getBoundingClientRect();
    return [left + width / 2, top + height / 2];
  }

  toDrawing(screen) {
    return screen.map((value, axis) => this.#centre[axis] + (value - this.#middle[axis]) / this.scale);
  }

  toScreen(point) {
    return point.map((value, axis) => this.#middle[axis] + (value - this.#centre[axis]) * this.scale);
  }

  // Puts this point of the drawing at this place on the screen, as nearly as the drawing's edges allow.
  #hold(point, screen) {
    const half = 0.5 / this.zoom;
    const now = this.toDrawing(screen);
    this.#x = clamp(this.#x + (point[0] - now[0]) / this.whole[2], half, 1 - half);
    this.#y = clamp(this.#y + (point[1] - now[1]) / this.whole[3], half, 1 - half);
  }

  drag(right, down) {
    this.#hold(this.toDrawing([0, 0]), [right, down]);
  }

  zoomBy(factor, screen = this.#middle) {
    const point = this.toDrawing(screen);
    this.zoom = clamp(this.zoom * factor, 1, MOST_ZOOM);
    this.#hold(point, screen);
  }
}
