// Where a brief starts, with how many people and how they work, and its limits.

import { field, input, segments, stepper } from "../controls.js";
import { h } from "../dom.js";
import { desks } from "./rooms.js";

const STYLES = [
  [null, "One of each", "The first three layouts are open, mixed and cellular"],
  ["open", "Open", "Few offices"], ["mixed", "Mixed", "Offices for some"], ["cellular", "Cellular", "Offices for half"],
];
const DENSITIES = [["dense", "Dense"], [null, "Balanced"], ["spacious", "Spacious"]];

export function people(brief, outcome, set) {
  const isCounted = brief.desks !== undefined && !brief.headcount;
  const help = isCounted ? "The desks and rooms below decide it." : !brief.headcount && "Left blank, it is what the floor holds.";
  const headcount = (count) => set({ headcount: count, ...(brief.desks !== "max" && { desks: null }) });
  return h("section.card", {},
    h("header", {}, h("h2", {}, "People")),
    h("div.people", {},
      h("div.headcount", {}, field("Headcount", stepper("Headcount", brief.headcount, headcount, { least: 1, by: 5, placeholder: outcome?.seats }), help)),
      brief.spaces
        ? field(brief.teams ? "Open-plan desks, besides the teams'" : "Open-plan desks", h("div.row", {}, desks(brief, outcome, set)))
        : [
          field("Way of working", segments("Way of working", STYLES, brief.style, (style) => set({ style }))),
          field("Density", segments("Density", DENSITIES, brief.density === "balanced" ? null : brief.density, (density) => set({ density }))),
        ]));
}

export function limits(brief, set) {
  const entry = (label, key, placeholder, more) => field(label, input(label, brief[key], (value) => set({ [key]: value, ...more }), { placeholder }));
  return h("section.card", {},
    h("header", {}, h("h2", {}, "Budget and standards")),
    h("div.fields", {},
      entry("Budget", "max_cost", "Such as $2.5M"), entry("Longest build", "max_weeks", "Such as 16 weeks"),
      entry("Desk size", "desk_size", "1.4 x 0.7 m"), entry("Facade module", "module", "Such as 1.5 m"),
      entry("Rentable area", "rentable", "m² or sq ft", { load_factor: null }), entry("Title", "name", "For the documents")));
}
