// The app's icons, as strokes on a grid of 20.

import { makeSvg } from "../../writers/scripts/elements.js";

const STROKES = {
  add: "M10 4v12M4 10h12",
  back: "M12 4l-6 6 6 6",
  check: "M4 10.5l4 4 8-9",
  close: "M5 5l10 10M15 5L5 15",
  column: "M7 7h6v6H7zM10 2v3M10 15v3M2 10h3M15 10h3",
  compare: "M3 4h5.5v12H3zM11.5 4H17v12h-5.5z",
  core: "M3.5 3.5h13v13h-13zM3.5 10L10 3.5M3.5 16.5l13-13M10 16.5l6.5-6.5",
  door: "M2 16h3V5a11 11 0 0 1 11 11h2",
  download: "M10 3v10M6 9l4 4 4-4M4 17h12",
  edit: "M4 16l.7-3.5 9-9 2.8 2.8-9 9zM12 5.2L14.8 8",
  entrance: "M11 3h6v14h-6M2 10h10M8.5 6.5L12 10l-3.5 3.5",
  erase: "M8 17l-5-5 9-9 6 6-8 8zM7 8l6 6M8 17h9",
  exit: "M9 3H3v14h6M8 10h10M14.5 6.5L18 10l-3.5 3.5",
  fit: "M3 7V3h4M13 3h4v4M17 13v4h-4M7 17H3v-4",
  floor: "M3.5 3.5h13v13h-13zM10 7v6M7 10h6",
  grid: "M3 3h5.5v5.5H3zM11.5 3H17v5.5h-5.5zM3 11.5h5.5V17H3zM11.5 11.5H17V17h-5.5z",
  less: "M4 10h12",
  move: "M10 2v16M2 10h16M7.5 4.5L10 2l2.5 2.5M7.5 15.5L10 18l2.5-2.5M4.5 7.5L2 10l2.5 2.5M15.5 7.5L18 10l-2.5 2.5",
  next: "M4 10h12M11 5l5 5-5 5",
  open: "M8 4H4v12h12v-4M11 3h6v6M17 3l-8 8",
  outline: "M3 17V3h8v6h6v8z",
  pin: "M7 3h6l-.8 5 3 4H4.8l3-4zM10 12v6",
  pointer: "M5 3l11 7-5 1.5L8.5 17z",
  redo: "M13 3.5L17 7.5l-4 4M17 7.5H8a4.5 4.5 0 0 0 0 9h3",
  region: "M6 2v12h12M2 6h12v12",
  remove: "M3.5 6h13M8 6V3.5h4V6M5.5 6l.8 11h7.4l.8-11",
  replan: "M16.5 8A6.7 6.7 0 0 0 4 7M3.5 12A6.7 6.7 0 0 0 16 13M3.5 3v4.5H8M16.5 17v-4.5H12",
  scale: "M2 7h16v6H2zM6 7v2.5M10 7v3.5M14 7v2.5",
  split: "M3 4h14v12H3zM9 4v12M9 10h8",
  stack: "M10 3l8 4-8 4-8-4zM2 10.5l8 4 8-4M2 14l8 4 8-4",
  swap: "M3 6.5h13M13 3l3.5 3.5L13 10M17 13.5H4M7 10l-3.5 3.5L7 17",
  undo: "M7 3.5L3 7.5l4 4M3 7.5h9a4.5 4.5 0 0 1 0 9H9",
  upload: "M10 13V3M6 7l4-4 4 4M4 17h12",
  void: "M3.5 3.5h13v13h-13zM3.5 3.5l13 13M16.5 3.5l-13 13",
  window: "M2 7.5h16v5H2zM2 10h16M7 7.5v5M13 7.5v5",
};

export const icon = (name) =>
  makeSvg("svg", { class: "icon", viewBox: "0 0 20 20", "aria-hidden": "true" }, makeSvg("path", { d: STROKES[name] }));
