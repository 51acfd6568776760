// The order that the reader has chosen: by weights or by one figure, and less what the filters leave out.

import { change, state } from "./address.js";
import { job, layouts } from "./job.js";
import { find, findAll, on } from "./parts.js";

const FADES_BY = 0.25; // the share of the weights that must move for the job's own order to count for nothing

const sliders = findAll("#weights input");
const filters = find("#filters").elements;
const fields = [...sliders.map((slider) => [`weight.${slider.name}`, slider]), ...[...filters].map((field) => [`filter.${field.name}`, field])];

const asShares = (weights) => weights.map((weight) => weight / (weights.reduce((sum, each) => sum + each) || 1));
const scored = (shares, layout) => sliders.reduce((sum, { name }, index) => sum + shares[index] * layout.scores[name], 0);
const original = asShares(sliders.map((slider) => Number(slider.defaultValue)));

// The job also chose its leaders to differ. What each gained by that keeps the original weights in the job's order.
const gains = new Map();
layouts.reduceRight((below, layout) => {
  const own = scored(original, layout);
  const score = below.tier === layout.tier ? Math.max(own, below.score + 1e-6) : own;
  gains.set(layout, score - own);
  return { tier: layout.tier, score };
}, {});

export function ranked() {
  const shares = asShares(sliders.map((slider) => slider.valueAsNumber));
  const moved = shares.reduce((sum, share, index) => sum + Math.abs(share - original[index]) / 2, 0);
  const score = (layout) => scored(shares, layout) + Math.max(0, 1 - moved / FADES_BY) * gains.get(layout);
  return moved < 1e-9 ? layouts : [...layouts].sort((a, b) => a.tier - b.tier || score(b) - score(a));
}

export function isShown(layout) {
  const flagged = ["brief", "escape", "unsprinklered", "pareto"].every((name) => layout[name] || !filters[name].checked);
  return flagged && !(layout.figures.seats < filters.seats.valueAsNumber) && !(layout.figures.cost > filters.cost.valueAsNumber);
}

export const sortedBy = () => filters.sort.value;

export function inOrder() {
  const key = sortedBy();
  const merit = (layout) => (layout.figures[key] === null ? -Number.MAX_VALUE : job.figures[key].better * layout.figures[key]);
  return (key ? [...ranked()].sort((a, b) => merit(b) - merit(a)) : ranked()).filter(isShown);
}

function stated(field) {
  if (field.type === "checkbox") return field.checked ? "yes" : "";
  const isOriginal = field.type === "range" && field.valueAsNumber === Number(field.defaultValue);
  return isOriginal ? "" : field.value;
}

export function showChoices() {
  for (const [name, field] of fields) {
    const value = state().get(name) ?? "";
    if (field.type === "checkbox") field.checked = Boolean(value);
    else if (stated(field) !== value) field.value = value || (field.defaultValue ?? "");
  }
  if (filters.sort.selectedIndex < 0) filters.sort.selectedIndex = 0;
  asShares(sliders.map((slider) => slider.valueAsNumber)).forEach((share, index) => {
    sliders[index].nextElementSibling.textContent = `${Math.round(100 * share)}%`;
  });
}

const keep = () => change(Object.fromEntries(fields.map(([name, field]) => [name, stated(field)])));
on("form", "input", keep);
on("form", "submit", (event) => event.preventDefault());
on("#weights", "reset", () => setTimeout(keep));
