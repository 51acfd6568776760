// What floats over any plan.

import { ZOOM_STEP } from "../../writers/scripts/gestures.js";
import { iconButton } from "./controls.js";
import { h } from "./dom.js";

export const zoomButtons = (viewer) =>
  h("div.island.zoom", { role: "group", "aria-label": "Zoom" },
    iconButton("less", "Zoom out", () => viewer().zoom(1 / ZOOM_STEP)),
    iconButton("fit", "Fit", () => viewer().fit()),
    iconButton("add", "Zoom in", () => viewer().zoom(ZOOM_STEP)));

export const hint = (...children) => h("p.hint", { role: "status" }, children);

const GAP_PX = 12;

// Keeps an element beside some points of the floor as the plan is panned and zoomed: above them if there is room.
// Returns the function that says which points.
export function anchored(node, viewer, frame) {
  let points = [];
  function place() {
    node.hidden = !points.length;
    if (node.hidden) return;
    const outer = node.offsetParent?.getBoundingClientRect() ?? frame.getBoundingClientRect();
    const [xs, ys] = [0, 1].map((axis) => points.map((point) => viewer.toScreen(point)[axis] - [outer.left, outer.top][axis]));
    const within = (value, most) => `${Math.max(GAP_PX, Math.min(value, most - GAP_PX))}px`;
    const above = Math.min(...ys) - GAP_PX - node.offsetHeight;
    node.style.left = within((Math.min(...xs) + Math.max(...xs) - node.offsetWidth) / 2, outer.width - node.offsetWidth);
    node.style.top = within(above > frame.offsetTop ? above : Math.max(...ys) + GAP_PX, outer.height - node.offsetHeight);
  }
  new MutationObserver(place).observe(frame, { subtree: true, attributeFilter: ["viewBox"] });
  return (given) => {
    points = given;
    place();
  };
}
