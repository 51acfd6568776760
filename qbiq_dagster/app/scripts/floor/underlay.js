// Shows what was read together with what it was read from.

import { makeSvg } from "../../../writers/scripts/elements.js";
import { boundsOf, pointsOf } from "../geometry.js";

const BLANK = { svg: '<svg viewBox="0 0 1 1"></svg>', matrix: [1000, 0, 0, -1000, 0, 0], legends: {}, spaces: [], desks: [], teams: {} };
const MARGIN = 0.02;

const mapped = ([a, b, c, d, e, f], [x, y]) => [a * x + c * y + e, b * x + d * y + f];
const pathOf = (lines) => lines.map((line) => `M${line.join(" ")}`).join("");

function extentOf({ sheet, lines }) {
  return sheet ? [[0, 0], [sheet.width, sheet.height]].map((pixel) => mapped(sheet.matrix, pixel)) : lines.flatMap(pointsOf);
}

function framing(view, points) {
  const [left, top, right, low] = boundsOf(points.map((point) => mapped(view.matrix, point)));
  const margin = MARGIN * Math.max(right - left, low - top);
  const box = [left - margin, top - margin, right - left + 2 * margin, low - top + 2 * margin];
  return { ...view, svg: view.svg.replace(/viewBox="[^"]*"/, `viewBox="${box.join(" ")}"`) };
}

export const hasOriginal = ({ sheet, lines }) => Boolean(sheet || lines.length);

// `picture` is the address of a sheet's picture. With `isWhole`, or with no floor, all of the original is in view.
export function showReading(viewer, frame, reading, { picture, isWhole, keepZoom }) {
  const { floor, sheet, lines } = reading;
  const view = floor?.view ?? BLANK;
  viewer.show((isWhole || !floor) && hasOriginal(reading) ? framing(view, extentOf(reading)) : view, { keepZoom });
  const onFloor = (name, node) => makeSvg("g", { class: name, transform: `matrix(${view.matrix})` }, node);
  frame.querySelector(".plan-pointed").before(
    onFloor("free", makeSvg("path", { d: pathOf(floor?.edges ?? []) })),
    onFloor("original", sheet
      ? makeSvg("image", { href: picture, width: sheet.width, height: sheet.height, transform: `matrix(${sheet.matrix})` })
      : makeSvg("path", { d: pathOf(lines) })));
}
