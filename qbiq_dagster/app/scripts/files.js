// Takes the files that people drop or choose.

import { go } from "./address.js";
import { button } from "./controls.js";
import { ask, toast } from "./notices.js";
import { openProject } from "./project.js";
import { about, send } from "./server.js";

const MB = 1e6;
const SNIFFED_BYTES = 200_000;

function upload(method, path, role, file) {
  const most = about.accepted[role].bytes;
  if (file.size > most) throw new Error(`${file.name} is ${(file.size / MB).toFixed(1)} MB, over the limit of ${most / MB} MB.`);
  return send(method, `${path}?${new URLSearchParams({ name: file.name })}`, file);
}

// As the API has it, a .json file is a floor if it holds a geometry. The server refuses what is neither.
async function roleOf(file) {
  const fits = (role) => about.accepted[role].suffixes.some((suffix) => file.name.toLowerCase().endsWith(suffix));
  const isFloor = !fits("brief") || (fits("floor") && (await file.slice(0, SNIFFED_BYTES).text()).includes('"coordinates"'));
  return isFloor ? "floor" : "brief";
}

export async function tellLeftOut({ leftOut = [] }) {
  if (leftOut.length) await ask({ title: "Not all of it is in the form", text: leftOut, yes: "OK", no: null });
}

export async function attach(project, role, file) {
  await tellLeftOut(await project.after(() => upload("PUT", `${project.path}/files/${role}`, role, file)));
}

async function takeBrief(project, file) {
  const text = `${file.name} would take the place of the brief in the form.`;
  const overwrites = !/\.(csv|xlsx)$/i.test(file.name) && Object.keys(project.part("brief")).length;
  if (overwrites && !(await ask({ title: "Replace the brief?", text, yes: "Replace" }))) return;
  await attach(project, "brief", file);
}

// A project for each floor. One that is refused does not stop the rest.
export async function begin(floors) {
  const outcomes = await Promise.allSettled(floors.map(async (file) => openProject((await upload("POST", "/projects", "floor", file)).id)));
  for (const { reason } of outcomes.filter((each) => each.reason)) toast(reason.message, "bad");
  return outcomes.map(({ value }) => value).filter(Boolean);
}

// Each floor begins a project. A brief goes to those, or else to the project that is open.
export async function takeFiles(files, open) {
  const roles = await Promise.all(files.map(roleOf));
  const [floors, briefs] = ["floor", "brief"].map((role) => files.filter((_, at) => roles[at] === role));
  if (!floors.length && !open) throw new Error(`${briefs[0].name} is a brief. Drop a floor first, or both together.`);
  if (briefs.length > 1) toast(`A project has one brief, so only ${briefs[0].name} is used.`);
  const begun = await begin(floors);
  try {
    if (briefs.length) await Promise.all((floors.length ? begun : [open]).map((project) => takeBrief(project, briefs[0])));
  } finally {
    if (!floors.length) go(`${open.path}/brief`);
    else if (begun.length) go(begun.length > 1 ? "/" : `${begun[0].path}/floor`);
  }
}

export function chooser(label, roles, take, { multiple = false, ...more } = {}) {
  return button(label, () => {
    const accept = roles.flatMap((role) => about.accepted[role].suffixes).join();
    const entry = Object.assign(document.createElement("input"), { type: "file", accept, multiple });
    entry.addEventListener("change", () => entry.files.length && take([...entry.files]));
    entry.click();
  }, { icon: "upload", ...more });
}

export function followDrops(openNow) {
  const mark = (isOver) => document.body.classList.toggle("dropping", isOver);
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    mark(true);
  });
  addEventListener("dragleave", (event) => event.relatedTarget || mark(false));
  addEventListener("drop", (event) => {
    mark(false);
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    takeFiles([...event.dataTransfer.files], openNow());
  });
}
