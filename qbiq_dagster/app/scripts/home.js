// All projects, and the way to begin one.

import { go } from "./address.js";
import { showBar } from "./bar.js";
import { button, counted, cover, iconButton, when } from "./controls.js";
import { fill, h } from "./dom.js";
import { chooser, takeFiles } from "./files.js";
import { ask } from "./notices.js";
import { about, get, send } from "./server.js";

const LOOK_AGAIN_MS = 4000; // for the inbox's results

async function openExample() {
  go(`/projects/${(await send("POST", "/example")).id}/floor`);
}

function welcome(isFirst) {
  const kinds = (role) => about.accepted[role].suffixes.map((suffix) => suffix.slice(1).toUpperCase()).filter((kind) => !/JPEG|YML|^JSON/.test(kind))
    .map((kind) => kind.replace("GEO", "Geo"));
  const limit = (role) => `up to ${about.accepted[role].bytes / 1e6} MB`;
  return h("section.welcome", { class: isFirst && "first" },
    h("div", {},
      h("h1", {}, isFirst ? "From a floor plan to furnished layouts" : "Drop a floor to begin a project"),
      isFirst && h("p.lead", {}, "Drop a drawing anywhere on this page. Check what was read, say who moves in, and get layouts that are checked, priced and ready to send."),
      h("p.help", {}, `${kinds("floor").join(", ")}, ${limit("floor")}. A brief (${kinds("brief").join(", ")}, ${limit("brief")}) can come with it.`)),
    h("div.row", {}, chooser("Choose files", ["floor", "brief"], takeFiles, { class: "primary", multiple: true }), button("Open the example", openExample)));
}

function card({ href, picture, title, text, tone }, ...actions) {
  return h("li.project", { "data-key": href },
    h("a", { href }, h("div.cover", {}, cover(picture)), h("strong", {}, title), h("span.help", { class: tone }, text)),
    h("div.row.actions", {}, actions));
}

function projectCard(project, again) {
  const path = `/projects/${project.id}`;
  const plans = project.jobs.filter((job) => job.kind === "plan");
  const edits = project.jobs.filter((job) => job.kind === "edit");
  async function rename() {
    const now = await ask({ title: "Rename the project", typed: project.name, yes: "Rename" });
    if (now) await send("PATCH", path, { amendments: [{ part: "name", was: project.name, now }] }).finally(again);
  }
  async function remove() {
    const text = "Its floor, brief, layouts and edited versions go with it. This cannot be undone.";
    if (await ask({ title: `Delete “${project.name}”?`, text, yes: "Delete", isGrave: true })) await send("DELETE", path).finally(again);
  }
  const changed = Math.max(project.changed, ...project.jobs.map((job) => job.changed));
  const isPlanning = plans.some(({ state }) => state === "running" || state === "waiting");
  const stage = isPlanning ? "Planning now" : edits.length ? counted(edits.length, "edited version") : plans.length ? "Planned" : "Not planned yet";
  return card(
    { href: plans.length ? `/jobs/${plans[0].id}` : `${path}/floor`, picture: `/api${path}/cover.svg?at=${changed}`, title: project.name, text: `${stage} · ${when(changed)}` },
    iconButton("edit", `Rename ${project.name}`, rename), iconButton("remove", `Delete ${project.name}`, remove));
}

function inboxCard({ id, title, problem, changed }) {
  const text = `${problem ? "Could not be planned" : "Planned"} · ${when(changed)}`;
  return card({ href: `/jobs/${id}`, picture: `/api/jobs/${id}/cover.svg?at=${changed}`, title, text, tone: problem && "bad" });
}

export async function homeScreen(root, _, signal) {
  showBar({});
  async function draw() {
    const { projects, inbox } = await get("/projects");
    fill(root, h("div.page", {},
      welcome(!projects.length && !inbox.length),
      projects.length > 0 && [h("h2", {}, "Projects"), h("ul.projects", {}, projects.map((project) => projectCard(project, draw)))],
      inbox.length > 0 && [h("h2", {}, "From the inbox"), h("ul.projects", {}, inbox.map(inboxCard))],
      h("p.help.foot", {}, "Floors that are saved in ", h("code", {}, about.inbox), " are planned unattended, and appear here too.")));
  }
  await draw();
  const timer = setInterval(() => (signal.aborted ? clearInterval(timer) : document.hidden || draw().catch(() => {})), LOOK_AGAIN_MS);
}
