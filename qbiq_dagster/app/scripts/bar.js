// The bar at the top: where one is, and the way to the other steps of a project.

import { go } from "./address.js";
import { button, input, link, spinner } from "./controls.js";
import { fill, h } from "./dom.js";
import { about, get, send } from "./server.js";

const WARMTH_MS = 1000;
const STEPS = { floor: "Floor", brief: "Brief", layouts: "Layouts", leasing: "Leasing" };
let place = {};
let isStarting = false;

export const openNow = () => place.project;

export async function plan(project) {
  if (isStarting) return;
  isStarting = true;
  draw();
  try {
    await project.save();
    const { id } = await send("POST", `${project.path}/plans`);
    go(`/jobs/${id}`);
  } finally {
    isStarting = false;
    draw();
  }
}

function status(project) {
  if (project?.isOffline) return h("span.status.bad", { role: "alert" }, "Not saved yet: the app is not answering");
  if (!about.isWarm) return h("span.status", { title: "The first start after an install also compiles it." }, spinner(), "Warming up the engine");
  return project && h("span.status", {}, project.isSaved ? "Saved" : "Saving");
}

function draw() {
  const { project, step, title } = place;
  document.title = [project?.name ?? title, STEPS[step], "qbiq"].filter(Boolean).join(" · ");
  const rename = (name) => project.set("name", { "": name?.trim() ?? project.name });
  fill(document.querySelector("#bar"),
    h("div.where", {},
      h("a.mark", { href: "/", "aria-label": "All projects" }, h("img", { src: "/static/app/styles/mark.svg", alt: "" }), h("span", {}, project || title ? "Projects" : "qbiq")),
      (project || title) && h("span.slash", { "aria-hidden": "true" }, "/"),
      project ? input("Project name", project.name, rename, { on: "onchange", class: "name", maxlength: 200 }) : title && h("span.name", {}, title)),
    h("nav.steps", { "aria-label": "Steps" }, project && Object.entries(STEPS).map(([name, label]) =>
      h("a", { href: `${project.path}/${name}`, "aria-current": name === step && "page" }, label))),
    h("div.row.end", {}, status(project),
      project
        ? button(project.plans.length ? "Plan again" : "Plan", () => plan(project), { disabled: isStarting })
        : about.dagster && link("Dagster", about.dagster, { icon: "open", class: "bare", target: "_blank" })));
}

export function showBar(shown) {
  place.project?.removeEventListener("change", draw);
  place = shown;
  place.project?.addEventListener("change", draw);
  draw();
}

export async function followWarmth() {
  if (about.isWarm) return;
  Object.assign(about, await get("/about").catch(() => ({})));
  draw();
  setTimeout(followWarmth, WARMTH_MS);
}
