// Beside the floor: what was read, what is in doubt, and what has been corrected.

import { button, facts, field, iconButton, input, link, select } from "../controls.js";
import { h } from "../dom.js";
import { ANSWERS, corrections, POINTED } from "./tools.js";

const UNITS = { mm: "Millimetres", cm: "Centimetres", dm: "Decimetres", m: "Metres", in: "Inches", ft: "Feet" };
const UNPOINTED = Object.fromEntries(POINTED.map((key) => [key, null])); // places mean nothing on another plan
const DOORS = new Set(["entrances", "exits"]);

const WORTH_A_LOOK = new Set(["scale", "distance", "units", "storey", "page", "outline", "windows"]);

// What the user should look at. Those that have a place come first, and are numbered as on the plan.
export function doubtsOf({ question, findings }) {
  const rest = findings.filter(({ place, setting, kind }) => place || WORTH_A_LOOK.has(setting) || kind === "unused")
    .toSorted((one, other) => other.isDoubt - one.isDoubt || Boolean(other.place) - Boolean(one.place));
  let count = 0;
  return [question, ...rest].filter(Boolean).map((finding) => ({ ...finding, number: finding.place && ++count }));
}

function answers({ kind, code, setting, guess, place, isDoubt }, { floor, sheet }, drawing, act) {
  const [tool, label] = ANSWERS[setting === "layers" && code === "no_outline" ? "outline" : setting] ?? [];
  const doors = (DOORS.has(setting) && floor?.[setting]) || [];
  const right = (text, values) => button(text, () => act.correct(values), { class: "small", icon: "check" });
  return [
    tool && (tool !== "scale" || sheet) && button(label, () => act.use(tool), { class: kind === "question" ? "small primary" : "small" }),
    isDoubt ? right("It is right", { confirm: [...(drawing.confirm ?? []), place] })
      : doors.some((door) => door.assumed) && right(doors.length > 1 ? `All ${doors.length} are right` : "It is right", { [setting]: doors.map((door) => door.at) }),
    guess && right("Take the best guess", { [setting]: setting === "page" ? Number(guess) : guess }),
  ];
}

// Its number on the plan says where, better than coordinates do.
export function worded({ sentence: whole, place }, project) {
  const sentence = whole.replace(`${project.fileName("floor")}: `, "");
  const text = place ? sentence.replace(/ (?:at|(near)) \(-?[\d.]+, -?[\d.]+\)/, (_, near) => (near ? " near here" : " here")) : sentence;
  return text[0].toUpperCase() + text.slice(1);
}

function doubt(finding, reading, project, act) {
  const { kind, number, place } = finding;
  return h("li", { class: [kind, place && "placed"], onpointerenter: () => act.highlight(place && [place]), onpointerleave: () => act.highlight(null) },
    h("span.number", { "aria-hidden": "true" }, number ?? (kind === "question" ? "?" : "i")),
    h("div", {}, h("p", {}, worded(finding, project)), h("div.row", {}, answers(finding, reading, project.part("drawing"), act))));
}

function source({ floor, sheet, storeys }, drawing, act) {
  const choice = (label, key, options, none) =>
    field(label, select(label, [[null, none], ...options], drawing[key], (value) => act.correct({ ...UNPOINTED, [key]: value })));
  const size = (label, key, placeholder) =>
    field(label, input(label, drawing[key], (value) => act.correct({ scale: null, area: null, distance: null, [key]: value }), { on: "onchange", placeholder }));
  const level = (text) => act.correct({ level: /^-?\d+$/.test(text) ? Number(text) : null });
  const named = drawing.storey && !storeys.includes(drawing.storey) ? [drawing.storey] : [];
  return h("div.fields", {},
    sheet?.pages > 1 && choice("Page", "page", Array.from({ length: sheet.pages }, (_, at) => [at + 1, `Page ${at + 1}`]), "The likeliest"),
    storeys.length + named.length > 0 && choice("Storey", "storey", [...named, ...storeys].map((name) => [name, name]), floor ? "The likeliest" : "Choose"),
    sheet?.unit === "mm" && size("Scale", "scale", sheet.scale ? `1:${Math.round(1000 * sheet.scale)}` : "1:200"),
    sheet ? size("Known area", "area", "m² or sq ft") : choice("Drawn in", "units", Object.entries(UNITS), floor ? `${UNITS[floor.units] ?? floor.units} (as read)` : "Choose"),
    field("Storeys above ground", input("Storeys above ground", drawing.level, level, { on: "onchange", placeholder: "Not known", inputmode: "numeric" })));
}

function built(drawing, act) {
  const modes = [[null, "Strip it, and plan the bare floor"], ["reuse", "Reuse it, with the least building work"], ["keep_walls", "Keep every wall and door"]];
  const choose = (mode) => act.correct({ reuse: mode === "reuse" || null, keep_walls: mode === "keep_walls" || null });
  return field("What is already built", select("What is already built", modes, ["reuse", "keep_walls"].find((mode) => drawing[mode]), choose));
}

function made(drawing, act) {
  const measured = drawing.distance ? [{ label: "Measured distance", without: { distance: null } }] : [];
  const all = [...measured, ...corrections(drawing)];
  return all.length > 0 && h("section", {}, h("h3", {}, "Your corrections"), h("ul.chips", {}, all.map(({ label, points, without }) =>
    h("li", { onpointerenter: () => act.highlight(points), onpointerleave: () => act.highlight(null) }, label,
      iconButton("close", `Take back: ${label}`, () => act.correct(without))))));
}

// `act` has correct(values), use(tool) and highlight(points).
export function panel(project, reading, act) {
  const drawing = project.part("drawing");
  const doubts = doubtsOf(reading);
  const others = reading.findings.filter(({ sentence }) => !doubts.some((each) => each.sentence === sentence));
  const questions = h("section", {}, h("h3", {}, reading.question ? "To answer" : "To check"),
    doubts.length ? h("ul.doubts", {}, doubts.map((each) => doubt(each, reading, project, act))) : h("p.help", {}, "Nothing is in doubt. If something looks wrong, correct it with the tools."));
  return [
    h("div.scroll", {},
      h("section", {}, h("h2", {}, reading.floor ? "The floor as read" : "No floor has been read yet"), h("p.help", {}, project.fileName("floor")),
        reading.floor && facts(Object.entries(reading.floor.facts))),
      reading.question && questions,
      h("section", {}, source(reading, drawing, act), reading.floor && built(drawing, act)),
      !reading.question && questions,
      made(drawing, act),
      others.length > 0 && h("details", {}, h("summary", {}, "What else was assumed"), h("ul.notes", {}, others.map((each) => h("li", {}, worded(each, project)))))),
    h("footer", {}, link("Next: the brief", `${project.path}/brief`, { class: reading.question ? "wide" : "wide primary" })),
  ];
}
