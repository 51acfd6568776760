// Small builders. Users' text only ever reaches the page as text nodes.

import { make } from "../scripts/elements.js";

export const find = (selector) => document.querySelector(selector);
export const findAll = (selector) => [...document.querySelectorAll(selector)];

export const on = (selector, type, listener) => findAll(selector).forEach((node) => node.addEventListener(type, listener));
export const smallPrint = (text) => (text ? [make("p", { class: "small" }, text)] : []);
export const badges = (cells) => make("p", { class: "badges" }, cells.map(([text, tone]) => make("span", { class: tone }, text)));

export function table({ title, head, rows, note }) {
  const dot = (colour) => (colour ? make("i", { class: "dot", style: `background:${colour}` }) : []);
  const row = ([[first, ...rest], role, colour]) =>
    make("tr", { class: role },
      make("th", role === "group" ? { colspan: head.length } : { scope: "row" }, dot(colour), first[0]),
      rest.map(([text, tone]) => make("td", { class: tone }, text)));
  return [
    make("table", {},
      title ? make("caption", {}, title) : [],
      make("thead", {}, make("tr", {}, head.map((text) => make("th", { scope: "col" }, text)))),
      make("tbody", {}, rows.map(row))),
    ...smallPrint(note),
  ];
}

export function programme(bars) {
  return make("div", { class: "programme" }, bars.map(([label, weeks, start, length]) => [
    make("span", {}, label),
    make("div", {}, make("i", { style: `margin-left:${100 * start}%;width:${100 * length}%` })),
    make("span", {}, weeks),
  ]));
}
