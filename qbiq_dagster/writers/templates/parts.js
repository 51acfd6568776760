// Small builders. Users' text only ever reaches the page as text nodes.

import { make } from "../scripts/elements.js";

export const find = (selector) => document.querySelector(selector);
export const findAll = (selector) => [...document.querySelectorAll(selector)];

export const smallPrint = (text) => (text ? [make("p", { class: "small" }, text)] : []);
export const badges = (cells) => make("p", { class: "badges" }, cells.map(([text, tone]) => make("span", { class: tone }, text)));

export function table({ title, head, rows, note }) {
  const row = ([[first, ...rest], role]) =>
    make("tr", { class: role },
      make("th", role === "group" ? { colspan: head.length } : { scope: "row" }, first[0]),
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

const packed = JSON.parse(find("#packed").textContent);
const unpacked = new Map();

async function inflate(number) {
  const bytes = Uint8Array.from(atob(packed[number - 1]), (char) => char.charCodeAt(0));
  const text = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  return JSON.parse(text);
}

export function detailsOf(number) {
  if (!unpacked.has(number)) unpacked.set(number, inflate(number));
  return unpacked.get(number);
}

// As an image a plan costs the page one node, not thousands. An image cannot reach the page's font, so it has no labels.
export async function thumbnail(number) {
  const details = await detailsOf(number);
  const bare = details.view.svg.replace(/<\/svg>$/, "<style>.daylight,.escape,text,.margin{display:none}</style></svg>");
  details.url ??= URL.createObjectURL(new Blob([bare], { type: "image/svg+xml" }));
  return make("img", { src: details.url, alt: `Plan of alternative ${number}` });
}
