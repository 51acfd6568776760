// A comparison, a stack or a split: its report, and the way into each floor or suite.

import { go } from "../address.js";
import { showBar } from "../bar.js";
import { button, cover, link } from "../controls.js";
import { fill, h } from "../dom.js";
import { isActive, withoutLayouts } from "../layouts/progress.js";
import { ask } from "../notices.js";
import { openProject } from "../project.js";
import { get, send } from "../server.js";

const LOOK_AGAIN_MS = 500;

const member = ({ id, title, problem }) => h("li.mini", {}, h("a", { href: `/jobs/${id}` },
  h("div.cover", {}, cover(`/api/jobs/${id}/cover.svg`)), h("strong", {}, title),
  h("span.help", { class: problem && "bad" }, problem ? "Not planned: see why" : "Open its layouts")));

function shown(job, project) {
  const back = `${project.path}/leasing?kind=${job.kind}`;
  async function remove() {
    if (!(await ask({ title: "Delete this study?", text: "Its layouts and your versions of them go with it. This cannot be undone.", yes: "Delete", isGrave: true }))) return;
    await send("DELETE", `/jobs/${job.id}`);
    go(back, { replace: true });
  }
  const deleting = button("Delete this study", remove, { class: "bare", icon: "remove" });
  if (!job.members.length) return withoutLayouts(job, project, [link("Back to the form", back, { class: "primary" }), deleting]);
  return h("div.workbench.study", {},
    h("nav.rail", { "aria-label": "Floors or suites" },
      h("header", {}, link("PDF", `/jobs/${job.id}/files/report.pdf`, { class: "primary", icon: "download", download: `${project.name} - ${job.kind}.pdf` })),
      h("ul.scroll", {}, job.members.map(member)),
      h("footer", {}, job.dagster && link("Run in Dagster", job.dagster, { class: "bare", icon: "open", target: "_blank" }), deleting)),
    h("iframe", { src: `/jobs/${job.id}/files/report.html`, title: "The report" }));
}

export async function studyScreen(root, [id], signal) {
  const first = await get(`/jobs/${id}`);
  const project = await openProject(first.project);
  function draw(job) {
    if (signal.aborted) return;
    fill(root, shown(job, project));
    if (isActive(job)) setTimeout(async () => draw(await get(`/jobs/${id}`).catch(() => job)), LOOK_AGAIN_MS);
  }
  if (!signal.aborted) showBar({ project, step: "leasing" });
  draw(first);
}
