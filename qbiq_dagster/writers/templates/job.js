// The job's data. Each alternative's details are unpacked when they are first wanted.

import { make } from "../scripts/elements.js";
import { find } from "./parts.js";

export const job = JSON.parse(find("#data").textContent);
export const { layouts } = job;
const packed = JSON.parse(find("#packed").textContent);
const unpacked = new Map();

export const options = () => layouts.map(({ number, title }) => make("option", { value: number }, title));

function inflate(number) {
  const bytes = Uint8Array.from(atob(packed[number - 1]), (char) => char.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

export function detailsOf(number) {
  if (!unpacked.has(number)) unpacked.set(number, inflate(number));
  return unpacked.get(number);
}

export const svgAddress = (svg, style) =>
  URL.createObjectURL(new Blob([svg.replace(/<\/svg>$/, () => `<style>${style}</style></svg>`)], { type: "image/svg+xml" }));

// As an image a plan costs the page one node, not thousands. An image cannot reach the page's font, so it has no labels.
export async function thumbnail(number) {
  const details = await detailsOf(number);
  details.url ??= svgAddress(details.view.svg, ".daylight,.escape,text,.labels,.margin{display:none}");
  return make("img", { src: details.url, alt: `Plan of alternative ${number}` });
}
