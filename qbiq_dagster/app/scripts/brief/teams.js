// The teams of the brief, and its wishes about who sits where.

import { button, iconButton, input, select, stepper, tick } from "../controls.js";
import { h } from "../dom.js";
import { about } from "../server.js";

const KINDS = [["near", "near"], ["apart", "away from"]];
const NEW_TEAM = 10; // people

// A team's rooms and wishes follow its name, and go when it goes.
function renamed(brief, was, now) {
  const pairs = (kind) => (brief[kind] ?? []).map((pair) => pair.map((end) => (end === was ? now : end))).filter((pair) => !pair.includes(null));
  const spaces = brief.spaces?.map((line) => (line.team === was ? { ...line, team: now ?? undefined } : line));
  return { near: pairs("near"), apart: pairs("apart"), spaces };
}

export function teams(brief, outcome, set) {
  const all = brief.teams ?? [];
  const names = all.map(({ name }) => name);
  function row(team, at) {
    const change = (values, more) => set({ teams: all.with(at, { ...team, ...values }), ...more });
    const size = "desks" in team ? "desks" : "headcount";
    const rename = (name) => (name && !names.includes(name) ? change({ name }, renamed(brief, team.name, name)) : set({}));
    return h("li.row", {},
      input("Team name", team.name, (name) => rename(name?.trim()), { on: "onchange", class: "grow" }),
      stepper(`${team.name}: ${size}`, team[size], (count) => change({ [size]: count })), h("span.unit", {}, size === "desks" ? "desks" : "people"),
      tick("In a room of its own", team.enclosed, (enclosed) => change({ enclosed })),
      iconButton("remove", `Remove ${team.name}`, () => set({ teams: all.toSpliced(at, 1), ...renamed(brief, team.name, null) })));
  }
  const name = Array.from({ length: all.length + 1 }, (_, at) => `Team ${at + 1}`).find((each) => !names.includes(each));
  // With no headcount the teams would be everyone, and the first would empty the floor.
  const everyone = !all.length && !brief.headcount && brief.desks === undefined && { headcount: outcome?.seats };
  return h("section.card", {},
    h("header", {}, h("h2", {}, "Teams"), h("span.help", {}, "Each sits together, in its own colour on the plan.")),
    h("ul.rows", {}, all.map(row)),
    h("div.row", {}, button("Add a team", () => set({ teams: [...all, { name, headcount: NEW_TEAM }], ...everyone }), { class: "small", icon: "add" })));
}

export function wishes(brief, outcome, set) {
  const all = KINDS.flatMap(([kind]) => (brief[kind] ?? []).map((ends) => ({ kind, ends })));
  const write = (list) => set(Object.fromEntries(KINDS.map(([kind]) => [kind, list.filter((wish) => wish.kind === kind).map(({ ends }) => ends)])));
  const lines = (brief.spaces ?? outcome?.spaces ?? []).filter((line) => line.count);
  const names = new Set([...(brief.teams ?? []).map(({ name }) => name), "entrance", ...lines.flatMap(({ name, type }) => [name, type]), ...all.flatMap(({ ends }) => ends)]);
  const places = [...names].filter(Boolean).map((name) => [name, name === "entrance" ? "The entrance" : (about.types[name]?.label ?? name)]);
  function row({ kind, ends }, at) {
    const end = (side) => select(side ? "Of" : "Who or what", places, ends[side], (name) => write(all.with(at, { kind, ends: ends.with(side, name) })), { class: "grow" });
    return h("li.row", {}, end(0), select("Wish", KINDS, kind, (now) => write(all.with(at, { kind: now, ends }))), end(1),
      iconButton("remove", "Remove this wish", () => write(all.toSpliced(at, 1))));
  }
  const isFree = (pair) => !all.some(({ ends }) => pair.every((name) => ends.includes(name)));
  const unused = places.flatMap(([one], at) => places.slice(at + 1).map(([other]) => [one, other])).find(isFree);
  return h("section.card", {},
    h("header", {}, h("h2", {}, "Wishes"), h("span.help", {}, "Who should be near what, and who apart. A layout that misses one says so.")),
    h("ul.rows", {}, all.map(row)),
    h("div.row", {}, button("Add a wish", () => write([...all, { kind: "near", ends: unused }]), { class: "small", icon: "add", disabled: !unused })));
}
