// The rooms of the brief. Until one is changed, they are those that its headcount suggests.

import { button, field, iconButton, input, select, stepper, tick } from "../controls.js";
import { h } from "../dom.js";
import { about } from "../server.js";

const WINDOWS = [[null, "Usual"], ["window", "With a window"], ["inside", "Inside"], ["any", "Either"]];
const VISITORS = [[null, "Usual"], [true, "For visitors"], [false, "Staff only"]];
const DETAILS = ["name", "size", "seats", "window", "team", "visitors"];

const isPlain = (line) => DETAILS.every((key) => line[key] === undefined);
const swatch = (type) => h("i.dot", { style: `background:${about.types[type].colour}` });

// A line that is being written has a name, if only an empty one, so that it stays apart from the plain counts.
function detailed(line, change, remove, teams) {
  const types = Object.entries(about.types).map(([type, { label }]) => [type, label]);
  const usual = about.types[line.type];
  return h("li.line", {},
    field("Type", select("Type", types, line.type, (type) => change({ type }))),
    field("Count", stepper(`${usual.label} count`, line.count, (count) => change({ count }))),
    field("Own name", input("Own name", line.name, (name) => change({ name: name ?? "" }))),
    field("Size", input("Size", line.size, (size) => change({ size }), { placeholder: `${usual.area} m²` })),
    field("Seats", input("Seats", line.seats, (seats) => change({ seats }), { placeholder: usual.seats })),
    field("Window", select("Window", WINDOWS, line.window, (window) => change({ window }))),
    field("Visitors", select("Visitors", VISITORS, line.visitors, (visitors) => change({ visitors }))),
    teams.length > 0 && field("Team", select("Team", [[null, "Shared"], ...teams.map(({ name }) => [name, name])], line.team, (team) => change({ team }))),
    iconButton("remove", `Remove this ${usual.label.toLowerCase()} line`, remove));
}

export function rooms(brief, outcome, set) {
  const lines = brief.spaces ?? outcome?.spaces ?? [];
  const write = (spaces) => set({ spaces, style: null, density: null, ...(!brief.spaces && !brief.headcount && brief.desks === undefined && !brief.teams && outcome && { headcount: outcome.seats }) });
  const changed = (at, values) => write(lines.with(at, { name: "", ...Object.fromEntries(Object.entries({ ...lines[at], ...values }).filter(([, value]) => value !== null)) }));

  function count(type) {
    const isIt = (line) => line.type === type && isPlain(line);
    const plain = lines.filter(isIt);
    const value = plain.length === 1 ? plain[0].count : plain.reduce((sum, line) => sum + line.count, 0);
    const { label } = about.types[type];
    const below = lines.filter((line) => line.type === type && !isPlain(line)).reduce((sum, line) => sum + (Number(line.count) || 0), 0);
    return h("li", { class: !value && !below && "none" }, swatch(type), h("span", {}, label, below > 0 && h("small", { title: `And ${below} in the lines below` }, `+${below}`)),
      stepper(label, value, (now) => write([...lines.filter((line) => !isIt(line)), { type, count: now ?? 0 }])));
  }

  const types = Object.keys(about.types);
  const groups = [...new Set(types.map((type) => about.types[type].group))];
  return h("section.card", {},
    h("header", {}, h("h2", {}, "Rooms"),
      brief.spaces ? button("Go back to the suggested rooms", () => set({ spaces: null, desks: null, headcount: brief.headcount ?? outcome?.seats }), { class: "small bare", icon: "undo" })
        : h("span.help", {}, "Suggested for the headcount. Change any to make the list your own.")),
    h("ul.counts", {}, groups.flatMap((group) => types.filter((type) => about.types[type].group === group)).map(count)),
    h("ul.lines", {}, lines.map((line, at) => !isPlain(line) && detailed(line, (values) => changed(at, values), () => write(lines.toSpliced(at, 1)), brief.teams ?? []))),
    h("div.row", {}, button("Add a room with its own size, seats or team", () => write([...lines, { type: "meeting", count: 1, name: "" }]), { class: "small", icon: "add" })));
}

export function desks(brief, outcome, set) {
  const isMost = brief.desks === "max";
  const write = (value) => set({ desks: value, spaces: brief.spaces ?? outcome?.spaces, style: null, density: null, ...(Number.isInteger(value) && { headcount: null }) });
  return [
    isMost ? input("Open-plan desks", "As many as fit", () => {}, { disabled: true })
      : stepper("Open-plan desks", brief.desks, write, { placeholder: brief.teams ? 0 : outcome?.desks }),
    tick("As many as fit", isMost, (on) => write(on ? "max" : null)),
  ];
}
