// The brief: a form or a spreadsheet, beside what it comes to on the floor.

import { plan } from "../bar.js";
import { button, field, link, spinner, stepper } from "../controls.js";
import { fill, h } from "../dom.js";
import { chooser, takeFiles } from "../files.js";
import { following } from "../project.js";
import { about } from "../server.js";
import { gauge } from "./gauge.js";
import { options } from "./options.js";
import { limits, people } from "./people.js";
import { rooms } from "./rooms.js";
import { spreadsheet } from "./spreadsheet.js";
import { teams, wishes } from "./teams.js";

function form(project, outcome) {
  const [brief, set] = [project.part("brief"), (values) => project.set("brief", values)];
  return [people(brief, outcome, set), rooms(brief, outcome, set), teams(brief, outcome, set), wishes(brief, outcome, set), limits(brief, set)];
}

function measure(project, { outcome, problem, error }, lastOutcome) {
  const trouble = problem?.sentence ?? error?.message;
  if (trouble) return [h("p.notice.bad", { role: "alert" }, trouble), lastOutcome && h("div.faded", {}, gauge(lastOutcome))];
  if (outcome === undefined) return h("p.row.help", {}, spinner(), "Measuring the floor");
  if (!outcome) return [h("p.notice.doubt", {}, "The floor has a question that must be answered before it can be measured."), link("Go to the floor", `${project.path}/floor`)];
  const line = ([label, count, readAs]) => h("tr", {}, h("th", { scope: "row" }, label, readAs && h("div.help", {}, readAs)), h("td", {}, count));
  return [
    gauge(outcome),
    h("ul.notes", {}, outcome.findings.map(({ kind, sentence }) => h("li", { class: kind }, sentence))),
    h("table.understood", {}, h("caption", {}, "The brief as understood"), h("tbody", {}, outcome.understood.map(line))),
  ];
}

export function briefScreen(root, project, signal) {
  let [answer, outcome] = [{}, null];
  const [least, most] = about.alternatives.within;
  const setCount = (count) => project.set("options", { alternatives: Number.isInteger(count) ? Math.min(most, Math.max(least, count)) : null });
  const draw = () => fill(root, h("div.workbench.brief", {},
    h("div.scroll", {}, h("div.form", {},
      h("header.row", {}, h("h1.grow", {}, "Who is moving in?"), chooser("Read a spreadsheet or a brief file", ["brief"], (files) => takeFiles(files, project))),
      project.fileName("brief") ? spreadsheet(project, answer) : form(project, outcome),
      options(project))),
    h("aside.panel", {},
      h("div.scroll", {}, h("section", {}, h("h2", {}, "How full the floor will be"), measure(project, answer, outcome))),
      h("footer", {},
        field("Layouts", stepper("Layouts to look for", project.part("options").alternatives, setCount, { least, most, placeholder: about.alternatives.usual })),
        button("Plan the floor", () => plan(project), { class: "primary wide", disabled: Boolean(answer.problem) })))));
  project.addEventListener("change", draw, { signal });
  following(project, "brief", (given) => {
    [answer, outcome] = [given, given.outcome ?? outcome];
    draw();
  }, signal);
  draw();
}
