// The tools that correct a floor. Each `changes` gives the corrections that its points lead to.

import { itemAt } from "../../../writers/scripts/picking.js";
import { apart, middleOf, ringOf } from "../geometry.js";

const REACH_M = 1; // within which the readers take a point to mean a thing
const AREA = "Drag a rectangle, or click each corner and then the first again.";

const known = (doors = []) => doors.filter((door) => !door.assumed).map((door) => door.at);

// A removal comes last in the reading, so an earlier one must not take what is put there now.
function placing(values, points, { remove = [] }) {
  return { ...values, remove: remove.filter((gone) => apart(gone, middleOf(points)) > REACH_M) };
}

const adding = (key) => (points, { drawing }) => ({ [key]: [...(drawing[key] ?? []), points] });
const addingThing = (key) => (points, given) => placing(adding(key)(points, given), points, given.drawing);

// What was added here is taken back. Otherwise the reader is told to drop what it found here.
function erasing([point], { drawing }) {
  const isHere = ({ points, isArea }) => (isArea ? itemAt([{ ring: ringOf(points) }], point) : apart(middleOf(points), point) < REACH_M);
  const added = corrections(drawing).findLast((each) => ["cores", "voids", "floor_areas", "columns", "windows", "core_doors"].includes(each.key) && isHere(each));
  return added?.without ?? { remove: [...(drawing.remove ?? []), point] };
}

export const TOOLS = {
  entrance: {
    label: "Entrance", key: "e", shape: "point", isOnce: true,
    hint: "Click where the main door is. With Shift, it is added to the others.",
    changes: (points, { drawing, floor, event }) => placing({ entrances: [...(event.shiftKey ? known(floor?.entrances) : []), ...points] }, points, drawing),
  },
  exit: {
    label: "Exit", key: "x", shape: "point",
    hint: "Click each escape door. They replace any that were assumed.",
    changes: (points, { drawing, floor }) => placing({ exits: [...(drawing.exits ?? known(floor?.exits)), ...points] }, points, drawing),
  },
  door: {
    label: "Door", key: "d", shape: "point",
    hint: "Click a door that a corridor must reach, such as a WC's.",
    changes: (points, { drawing }) => placing({ core_doors: [...(drawing.core_doors ?? []), ...points] }, points, drawing),
  },
  core: { label: "Core", key: "c", shape: "area", hint: `Lifts, stairs and WCs. ${AREA}`, changes: adding("cores") },
  void: { label: "Void", key: "o", shape: "area", hint: `An atrium or a courtyard. ${AREA}`, changes: adding("voids") },
  floor: { label: "Floor", key: "f", shape: "area", hint: `Free floor that was misread. ${AREA}`, changes: adding("floor_areas") },
  column: { label: "Column", key: "l", shape: "point", hint: "Click the middle of each column that is missing.", changes: addingThing("columns") },
  window: { label: "Window", key: "w", shape: "line", hint: "Click the two ends of a window, on the outer wall.", changes: addingThing("windows") },
  outline: { label: "Outline", key: "t", shape: "area", isOnce: true, hint: `Trace inside the outer wall. ${AREA}`, changes: (outline) => ({ outline }) },
  region: { label: "Region", key: "r", shape: "area", isOnce: true, hint: `The part to plan. ${AREA}`, changes: (region) => ({ region }) },
  scale: { label: "Scale", key: "s", shape: "line", isOnce: true, hint: "Click two points whose true distance you know, as far apart as you can." },
  erase: { label: "Erase", key: "z", shape: "point", hint: "Click a door, a column or a window, or something that you added.", changes: erasing },
};

// The tool that answers a finding about each setting, and what its button says.
export const ANSWERS = {
  entrances: ["entrance", "Point at the entrance"],
  exits: ["exit", "Point at the exits"],
  core_doors: ["door", "Add a door"],
  cores: ["core", "Draw a core"],
  voids: ["void", "Draw a void"],
  floor_areas: ["floor", "Mark free floor"],
  columns: ["column", "Add columns"],
  windows: ["window", "Mark the windows"],
  outline: ["outline", "Trace the outline"],
  region: ["region", "Choose the region"],
  remove: ["erase", "Erase"],
  scale: ["scale", "Measure two points"],
  distance: ["scale", "Measure two points"],
};

const DOORS = { entrances: "Entrance", exits: "Exit", core_doors: "Door", remove: "Erased", confirm: "Confirmed" };
const SHAPES = { cores: "Core", voids: "Void", floor_areas: "Free floor", columns: "Column", windows: "Window" };
const WHOLE = { outline: "Outline", region: "Region to plan" };
export const POINTED = Object.keys({ ...DOORS, ...SHAPES, ...WHOLE });

// Each correction that has a place, with the change that would take it back.
export function corrections(drawing) {
  const each = (labels, pointsOf) => Object.entries(labels).flatMap(([key, label]) => (drawing[key] ?? []).map((value, at) =>
    ({ key, label, points: pointsOf(value), isArea: key !== "windows" && pointsOf(value).length > 1, without: { [key]: drawing[key].toSpliced(at, 1) } })));
  const whole = Object.entries(WHOLE).filter(([key]) => drawing[key]).map(([key, label]) => ({ key, label, points: drawing[key], isArea: true, without: { [key]: null } }));
  return [...whole, ...each(SHAPES, (points) => points), ...each(DOORS, (point) => [point])];
}

// So that they stay on the same spots of a sheet whose scale changes.
export function rescaled(drawing, by) {
  const scaled = (value) => (Array.isArray(value) ? value.map(scaled) : Math.round(1000 * value * by) / 1000);
  return Object.fromEntries(POINTED.filter((key) => drawing[key]).map((key) => [key, scaled(drawing[key])]));
}
