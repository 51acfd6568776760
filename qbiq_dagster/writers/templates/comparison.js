// Two or three alternatives side by side: those that the reader chose, or else the best three.

import { make } from "../scripts/elements.js";
import { change, numbers } from "./address.js";
import { detailsOf, job, layouts, options, thumbnail } from "./job.js";
import { find, findAll, on, table } from "./parts.js";

const pickers = findAll("#compared select");
let drawn = "";

export const ticked = () => numbers("compare").slice(0, pickers.length);
const compared = () => (ticked().length ? ticked() : layouts.slice(0, pickers.length).map((layout) => layout.number));

export function tick(number, isTicked) {
  const others = ticked().filter((each) => each !== number);
  change({ compare: isTicked ? [...others, number].slice(-pickers.length) : others });
}

function withBest(label, cells, chosen) {
  const [name, { better } = {}] = Object.entries(job.figures).find(([, figure]) => figure.label === label[0]) ?? [];
  const values = chosen.map((number) => layouts[number - 1].figures[name] ?? null);
  const merits = values.map((value) => (value === null ? -Infinity : better * value));
  const best = better && new Set(cells.map(([text]) => text)).size > 1 && cells[merits.indexOf(Math.max(...merits))][0];
  return [label, ...cells.map(([text, tone]) => [text, text === best ? "best" : tone])];
}

function sideBySide(singles, chosen) {
  const rows = singles[0].rows.map(([cells, role], index) => {
    const ours = singles.map((single) => single.rows[index][0].at(-1));
    return [role === "group" ? cells : withBest(cells[0], ours, chosen), role];
  });
  const lacks = chosen.map((number) => [layouts[number - 1].lacks, "bad"]);
  if (lacks.some(([text]) => text)) rows.push([[["What it lacks"], ...lacks], ""]);
  return table({ title: singles[0].title, head: ["", ...chosen.map((number) => `Alt. ${number}`)], rows });
}

export async function showComparison() {
  const chosen = compared();
  const [details, pictures] = await Promise.all([detailsOf, thumbnail].map((load) => Promise.all(chosen.map(load))));
  if (String(chosen) !== String(compared())) return;
  pickers.forEach((picker, place) => (picker.value = chosen[place] ?? ""));
  if (String(chosen) === drawn) return;
  drawn = String(chosen);
  find("#compared").style.setProperty("--columns", chosen.length);
  pickers.forEach((picker, place) => {
    picker.parentNode.classList.toggle("empty", place >= chosen.length);
    picker.parentNode.hidden = place > chosen.length || place >= layouts.length;
    picker.nextElementSibling.replaceChildren(pictures[place] ?? "");
    picker.nextElementSibling.dataset.open = chosen[place] ?? "";
  });
  find("#comparison").replaceChildren(...sideBySide(details.map((each) => each.figures), chosen));
}

// The number comes first, since a phone has room for little else.
const numbered = () => options().map((option) => Object.assign(option, { text: option.text.replace("Alternative", "Alt.") }));
pickers.forEach((picker, place) => picker.append(...(place ? [make("option", { value: "" }, "None")] : []), ...numbered()));
on("#compared select", "change", () => change({ compare: pickers.map((picker) => picker.value).filter(Boolean) }));
