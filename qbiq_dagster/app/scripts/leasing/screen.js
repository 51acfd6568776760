// Questions about more than one floor or tenant.

import { go, query, withQuery } from "../address.js";
import { button, when } from "../controls.js";
import { fill, h } from "../dom.js";
import { icon } from "../icons.js";
import { get, send } from "../server.js";
import { KINDS } from "./forms.js";

const STATES = { waiting: "Waiting", running: "Running", stopped: "Stopped", failed: "Failed" };

function earlier(project) {
  const studies = project.kept.jobs.filter(({ kind }) => kind in KINDS);
  const row = ({ id, kind, title, state, created }) => h("li", {}, h("a", { href: `/studies/${id}` }, icon(kind),
    h("div", {}, h("strong", {}, title), h("div.help", {}, [KINDS[kind].label, STATES[state], when(created)].filter(Boolean).join(" · ")))));
  return h("section", {}, h("h2", {}, "Earlier studies"),
    studies.length ? h("ul.studies", {}, studies.map(row)) : h("p.help", {}, "None yet. Each gives a report to send, and layouts that you can open and edit."));
}

export async function leasingScreen(root, project, signal) {
  const projects = (await get("/projects")).projects.toSorted((one, other) => (other.id === project.id) - (one.id === project.id));
  const kind = Object.hasOwn(KINDS, query().get("kind")) ? query().get("kind") : "compare";
  async function start(study) {
    await project.save();
    go(`/studies/${(await send("POST", `${project.path}/studies`, { study: { kind, ...study } })).id}`);
  }
  function draw() {
    const { body, study, words } = KINDS[kind].form(project, projects, (values) => project.set("leasing", values));
    const choice = ([name, { label, question }]) =>
      h("a.card", { href: withQuery({ kind: name }), "aria-current": name === kind && "true" }, h("strong", {}, icon(name), label), h("span.help", {}, question));
    const isBare = ["reuse", "keep_walls"].some((key) => key in project.part("drawing")) && "These studies plan bare floors: what is built is not reused.";
    fill(root, h("div.workbench", {},
      h("div.scroll", {}, h("div.form", {}, h("nav.kinds", { "aria-label": "Kind of study" }, Object.entries(KINDS).map(choice)),
        h("section.card", {}, body, isBare && h("p.notice.doubt", {}, isBare)))),
      h("aside.panel", {}, h("div.scroll", {}, earlier(project)), h("footer", {}, button(words, () => start(study), { class: "primary wide", disabled: !study })))));
  }
  project.addEventListener("change", draw, { signal });
  draw();
}
