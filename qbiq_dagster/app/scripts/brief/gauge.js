// How full the floor will be, before anything runs.

import { facts } from "../controls.js";
import { h } from "../dom.js";

const SCALE = 1.25; // the share of the floor at the bar's end
// Up to each share of the floor: the tone, the verdict and what to expect.
const VERDICTS = [
  [0.7, "plain", "Room to spare", "Part of the floor will be left empty, for growth."],
  [0.95, "good", "A comfortable fit", "The brief should fit as it is."],
  [1.02, "doubt", "A tight fit", "Some layouts may come a little short."],
  [Infinity, "bad", "More than is likely to fit", "Expect layouts to come short. Take out desks or rooms, or plan it to see by how much."],
];

export function gauge({ fullness, fillsUp, parts, facts: figures, styles }) {
  const [, tone, verdict, advice] = fillsUp ? [0, "good", "Filled with desks", "Desks take all the floor that the rooms leave."] : VERDICTS.find(([most]) => fullness <= most);
  const percent = (share) => `${Math.round(100 * share)}%`;
  const end = Math.max(SCALE, fullness);
  return h("section.gauge", {},
    h("p.verdict", { class: tone, role: "status" }, h("strong", {}, percent(fillsUp ? 1 : fullness)), h("span", {}, verdict)),
    h("div.meter", { "aria-hidden": "true" },
      Object.values(parts).map((share, at) => h("i", { class: `part-${at}`, style: `width:${(100 * share) / end}%` })),
      h("b", { style: `left:${100 / end}%` }, "Full")),
    h("ul.parts", {}, Object.entries(parts).map(([name, share], at) => h("li", {}, h("i.dot", { class: `part-${at}` }), `${name} ${percent(share)}`))),
    h("p.help", {}, `${advice} This is an estimate${styles > 1 ? ", for the open style" : ""}.`),
    facts(Object.entries(figures)));
}
