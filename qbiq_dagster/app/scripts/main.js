// Shows the screen that the address names.
//
// A screen is a function of its element, the address's parts and a signal that aborts when it is left. If it returns a
// function, that is given the parts of later addresses of its own, in place of a new screen.

import { followLinks, go } from "./address.js";
import { followWarmth, openNow, plan, showBar } from "./bar.js";
import { briefScreen } from "./brief/screen.js";
import { button, link, state } from "./controls.js";
import { fill, h } from "./dom.js";
import { followDrops } from "./files.js";
import { floorScreen } from "./floor/screen.js";
import { homeScreen } from "./home.js";
import { layoutsScreen } from "./layouts/screen.js";
import { leasingScreen } from "./leasing/screen.js";
import { studyScreen } from "./leasing/study.js";
import { toast } from "./notices.js";
import { openProject } from "./project.js";

const ofProject = (step, screen) => async (root, [id], signal) => {
  const project = await openProject(id);
  if (signal.aborted) return;
  showBar({ project, step });
  await screen(root, project, signal);
};

function latestLayouts(root, project) {
  if (project.plans.length) return go(`/jobs/${project.plans[0].id}`, { replace: true });
  fill(root, state("No layouts yet", "Check the floor, say what should go on it, and plan. With no brief, one is worked out from the floor's area.",
    link("Write the brief", `${project.path}/brief`), button("Plan now", () => plan(project), { class: "primary" })));
}

const SCREENS = [
  [/^\/$/, homeScreen],
  [/^\/projects\/(\w+)(?:\/floor)?$/, ofProject("floor", floorScreen)],
  [/^\/projects\/(\w+)\/brief$/, ofProject("brief", briefScreen)],
  [/^\/projects\/(\w+)\/layouts$/, ofProject("layouts", latestLayouts)],
  [/^\/projects\/(\w+)\/leasing$/, ofProject("leasing", leasingScreen)],
  [/^\/studies\/(\w+)$/, studyScreen],
  [/^\/jobs\/([^/]+)(?:\/(\d+|all|compare))?$/, layoutsScreen],
  [/^/, () => Promise.reject(new Error("Nothing is at this address."))],
];
let shown = {};

async function show() {
  const [pattern, screen] = SCREENS.find(([each]) => each.test(location.pathname));
  const parts = location.pathname.match(pattern).slice(1);
  if (shown.screen !== screen || !shown.follow) {
    shown.leaving?.abort();
    shown = { screen, leaving: new AbortController(), root: h("div.screen") };
    document.querySelector("#screen").replaceChildren(shown.root);
  }
  const mine = shown;
  try {
    if (mine.follow) await mine.follow(parts);
    else mine.follow = await screen(mine.root, parts, mine.leaving.signal);
  } catch (error) {
    if (mine !== shown) return;
    mine.leaving.abort();
    mine.follow = null;
    showBar({});
    mine.root.replaceChildren(state("This cannot be shown", error.message, button("Try again", show), link("All projects", "/", { class: "primary" })));
  }
}

// Whatever a click set going, its failure is said.
addEventListener("unhandledrejection", (event) => {
  toast(event.reason?.message ?? String(event.reason), "bad");
  if (!(event.reason instanceof TypeError || event.reason instanceof ReferenceError)) event.preventDefault();
});
addEventListener("popstate", show);
addEventListener("focus", () => openNow()?.refresh().catch(() => {}));
followLinks();
followDrops(openNow);
followWarmth();
show();
