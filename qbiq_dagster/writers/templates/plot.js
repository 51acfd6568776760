// Cost against seats with the Pareto front, or against utilisation.

import { makeSvg } from "../scripts/elements.js";

function ticks(values, wanted, leastStep) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const rough = Math.max((high - low) / wanted, leastStep);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].map((each) => each * power).find((each) => each >= rough);
  const [first, last] = [Math.ceil(low / step) - 1, Math.floor(high / step) + 1];
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
}

export function plot(layouts, { width, sign, across, label, leaders, isShown }) {
  const [factor, unit] = across === "seats" ? [1, ""] : [100, "%"];
  const measure = (layout) => factor * layout.figures[across];
  const [height, left, right, top, bottom] = [340, 68, 16, 14, 42];
  const costs = layouts.map((each) => each.figures.cost);
  const xs = ticks(layouts.map(measure), width / 90, 1);
  const ys = ticks(costs, 5, Math.max(1, Math.max(...costs) / 1000));
  const along = (stops, from, to) => (value) => from + ((to - from) * (value - stops[0])) / (stops.at(-1) - stops[0]);
  const [x, y] = [along(xs, left, width - right), along(ys, height - bottom - 12, top)];
  const at = (layout) => [x(measure(layout)), y(layout.figures.cost)];
  const money = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });
  const front = layouts.filter((each) => each.pareto).sort((a, b) => measure(a) - measure(b));

  const labelled = [];
  const point = (layout) => {
    const [cx, cy] = at(layout);
    const leads = leaders.includes(layout);
    const name = `Alternative ${layout.number}: ${layout.texts.seats} workplaces, ${layout.texts.cost}`;
    const notable = leads || layout.pareto;
    const named = notable && labelled.every(([atX, atY]) => Math.abs(atX - cx) > 26 || Math.abs(atY - cy) > 12);
    if (named) labelled.push([cx, cy]);
    const classes = [layout.pareto && "pareto", leads && "leader", !isShown(layout) && "filtered"].filter(Boolean);
    // Only the notable points are tab stops; the gallery reaches the rest.
    return makeSvg("g", { class: classes.join(" "), role: "button", tabindex: notable ? 0 : -1, "aria-label": name, "data-open": layout.number },
      makeSvg("title", {}, name),
      makeSvg("circle", { cx, cy, r: notable ? 6.5 : 5 }),
      named ? makeSvg("text", { x: cx + 9, y: cy + 13 }, String(layout.number)) : []);
  };
  const weight = (layout) => 2 * leaders.includes(layout) + layout.pareto;

  return makeSvg("svg", { viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": `Cost against ${label.toLowerCase()}` },
    ys.map((cost) => [
      makeSvg("line", { class: "grid", x1: left, x2: width - right, y1: y(cost), y2: y(cost) }),
      makeSvg("text", { class: "axis", x: left - 8, y: y(cost) + 4, "text-anchor": "end" }, sign + money.format(cost)),
    ]),
    xs.map((stop) => makeSvg("text", { class: "axis", x: x(stop), y: height - bottom + 18, "text-anchor": "middle" }, stop + unit)),
    makeSvg("text", { class: "axis", x: (left + width - right) / 2, y: height - 4, "text-anchor": "middle" }, label),
    makeSvg("polyline", { class: "front", points: front.map(at).join(" ") }),
    [...layouts].sort((a, b) => weight(b) - weight(a)).map(point).reverse());
}
