// The controls that ask for a change: those beside what is selected, and those over the plan.

import { button, iconButton, input, select } from "../controls.js";
import { h } from "../dom.js";
import { about } from "../server.js";

const GROWTH = 1.15; // of a room, at a click
const M2_A_SQ_FT = 0.3048 ** 2;
const DESK_COUNTS = [2, 4, 6];

const types = () => Object.entries(about.types).map(([type, { label }]) => [type, label]);

function ofSpace(item, { areas, pins }, units, act) {
  const { tag, id } = item;
  const resize = (area) => act.change({ resize: { [tag]: area } });
  const isPinned = pins.includes(id);
  const unit = units === "imperial" ? "sq ft" : "m²";
  const shown = units === "imperial" ? Math.round(areas[id] / M2_A_SQ_FT) : areas[id].toFixed(1);
  return [
    h("b.tag", { title: item.name }, tag),
    item.type in about.types ? select("Type", types(), item.type, (type) => act.change({ retype: { [tag]: type } })) : h("span", {}, item.name),
    h("span.stepper", {},
      iconButton("less", "Smaller", () => resize(areas[id] / GROWTH)),
      input(`Area in ${unit}`, shown, (text) => text && resize(/^[\d.,\s]+$/.test(text) ? `${text} ${unit}` : text), { on: "onchange", inputmode: "decimal", "data-key": shown }),
      h("span.unit", {}, unit),
      iconButton("add", "Larger", () => resize(areas[id] * GROWTH))),
    iconButton("move", "Move", () => act.use("move"), { title: "Move (M), or drag it" }),
    iconButton("swap", "Swap", () => act.use("swap"), { title: "Swap (S), or drag it onto another room" }),
    iconButton("pin", isPinned ? "Unpin" : "Pin", act.pin, { "aria-pressed": String(isPinned), title: "Pin (P): no change or replan moves it" }),
    iconButton("remove", "Remove", act.remove, { title: "Remove (Delete)" }),
  ];
}

function ofDesk({ id, team }, { benches, pins }, act) {
  return [
    h("b.tag", {}, team ?? "Desk"),
    iconButton("pin", pins.includes(id) ? "Unpin the bench" : "Pin the bench", act.pin, { "aria-pressed": String(pins.includes(id)) }),
    button("Remove the desk", act.remove, { class: "small bare" }),
    benches[id] && button("Remove the bench", () => act.change({ remove: [benches[id]] }), { class: "small bare" }),
  ];
}

export const handles = (item, details, units, act) => (item.kind === "desk" ? ofDesk(item, details, act) : ofSpace(item, details, units, act));

function menu(id, label, name, ...items) {
  const close = ({ target, currentTarget }) => target.closest("button") && currentTarget.hidePopover();
  const place = ({ target }) => {
    const { left, bottom } = target.previousSibling.getBoundingClientRect();
    target.style.inset = `${bottom + 8}px auto auto ${Math.max(8, Math.min(left, innerWidth - 440))}px`;
  };
  return [button(label, null, { icon: name, class: "bare", popovertarget: id }), h("div.menu", { id, popover: true, onclick: close, onbeforetoggle: place }, items)];
}

export function editingTools(job, { teamNames }, act) {
  const item = (label, onclick, colour) => h("button", { type: "button", onclick }, colour && h("i.dot", { style: `background:${colour}` }), label);
  const desks = (team) => h("div.row", {}, h("span.grow", {}, team ? `Desks for ${team}` : "Desks"),
    DESK_COUNTS.map((count) => button(`+${count}`, () => act.change({ add: { desks: count, ...(team && { team }) } }), { class: "small", "aria-label": `Add ${count} desks${team ? ` for ${team}` : ""}` })));
  return [
    h("div.island", {},
      menu("add", "Add", "add", [null, ...teamNames].map(desks),
        h("div.types", {}, types().map(([type, label]) => item(label, () => act.change({ add: { [type]: 1 } }), about.types[type].colour)))),
      menu("replan", "Replan", "replan", item("A region that I mark", () => act.use("replan")), item("All that is not pinned", () => act.change({ replan: "all" })))),
    h("div.island", {},
      iconButton("undo", "Undo", () => act.goToStep(job.at - 1), { disabled: !job.at }),
      iconButton("redo", "Redo", () => act.goToStep(job.at + 1), { disabled: job.at + 1 >= job.steps.length })),
  ];
}
