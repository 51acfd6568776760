// Beside the plan: what the layout holds, costs and lacks.

import { legend } from "../../../writers/scripts/legend.js";
import { badges, programme, table } from "../../../writers/templates/parts.js";
import { go, query, withQuery } from "../address.js";
import { button, facts, iconButton, link, segments } from "../controls.js";
import { h } from "../dom.js";
import { ask } from "../notices.js";
import { about, send } from "../server.js";
import { documents } from "./documents.js";

const TABS = [[null, "Summary"], ["brief", "Brief"], ["cost", "Cost"], ["escape", "Escape"], ["rooms", "Rooms"]];

const tables = (...all) => all.filter((each) => each.rows.length).map((each) => h("section", {}, table(each)));
const notes = (sentences) => h("ul.notes", {}, sentences.map((sentence) => h("li", {}, sentence)));

function history(job, goToStep) {
  const step = ({ words }, at) => h("li", { class: at > job.at && "undone" },
    h("button", { type: "button", "aria-current": at === job.at && "step", onclick: () => goToStep(at) }, words ? words[0].toUpperCase() + words.slice(1) : "As planned"));
  return h("section", {}, h("h3", {}, "Changes"), h("ol.history", { reversed: true }, job.steps.map(step).toReversed()));
}

function summary({ job, source, card, details, layers }, act) {
  const before = new Map(job.before?.headlines);
  const was = ([label, text]) => [label, text, before.has(label) && before.get(label) !== text && h("small", {}, `was ${before.get(label)}`)];
  return [
    h("section", {}, facts([...card.headlines, ...(details.wallsKept ? [["Walls kept", details.wallsKept]] : [])].map(was)), job.gain && h("p.help", {}, job.gain),
      job.changed.length > 0 && notes(job.changed),
      job.kind !== "edit" && h("ul.notes", {}, details.advice.reasons.map(([text, tone]) => h("li", { class: tone }, text))),
      job.state === "done" && card.number === 1 && notes(job.notes)),
    job.kind === "edit" && history(job, act.goToStep),
    h("section", {}, h("h3", {}, "Key"), legend(details.view, layers)),
    job.asBuilt && h("details", {}, h("summary", {}, "The floor as built"), table({ ...job.asBuilt.table, title: "" }), notes(job.asBuilt.faults)),
    h("details", {}, h("summary", {}, "All figures"), table({ ...details.figures, title: "" })),
    h("details", {}, h("summary", {}, "What was assumed"), notes(job.assumptions)),
    h("section.row", {},
      source.hasReport && link("Report of all layouts", `/jobs/${source.id}/files/report.html`, { class: "small", icon: "open", target: "_blank" }),
      source.dagster && link("Run in Dagster", source.dagster, { class: "small", icon: "open", target: "_blank" }),
      source.kind === "plan" && job === source && button("Delete this plan", () => remove(job, "Its layouts and your versions of them are deleted.", `/projects/${job.project}/layouts`), { class: "small bare", icon: "remove" })),
  ];
}

function rooms({ details }, act) {
  const spaces = details.view.spaces.filter(({ tag }) => tag).toSorted((one, other) => one.tag.localeCompare(other.tag, "en", { numeric: true }));
  return h("ul.rooms", {}, spaces.map(({ id, tag, name, area, type }) => h("li", {},
    h("button", { type: "button", onclick: () => act.select(id) }, h("i.dot", { style: `background:${about.types[type]?.colour}` }), h("b", {}, tag), h("span.grow", {}, name), area))));
}

const PAGES = {
  brief: ({ details }) => tables(details.brief, details.teams, details.wishes),
  cost: ({ details, card }) => [h("p.help", {}, details.costNote), tables(details.cost), h("section", {}, h("h3", {}, `Build time: ${card.texts.build_weeks}`), programme(details.programme))],
  escape: ({ details }) => tables(details.escape),
  rooms,
};

async function remove(job, text, then) {
  if (!(await ask({ title: `Delete this ${job.kind === "edit" ? "version" : "plan"}?`, text: `${text} This cannot be undone.`, yes: "Delete", isGrave: true }))) return;
  await send("DELETE", `/jobs/${job.id}`);
  go(then, { replace: true });
}

async function rename(job) {
  const title = await ask({ title: "Name this version", typed: job.title, yes: "Rename" });
  if (!title) return;
  await send("PATCH", `/jobs/${job.id}`, { title });
  go(location.href);
}

function heading({ job, card, details }) {
  const isEdit = job.kind === "edit";
  const lead = card.number === 1 && job.cards.length > 1 && job.state === "done" && details.advice.lead;
  return h("header", {},
    h("p.eyebrow", {}, isEdit ? "Your version" : [`Alternative ${card.number} of ${job.cards.length}`, lead].filter(Boolean).join(" · ")),
    h("div.row.title", {}, h("h2.grow", {}, isEdit ? job.title : card.name || card.title),
      isEdit && [iconButton("edit", "Rename this version", () => rename(job)), iconButton("remove", "Delete this version", () => remove(job, "The layout that it began from stays.", `/jobs/${job.source}`))]),
    badges(card.badges), card.lacks && h("p.help.bad", {}, card.lacks),
    segments("Details", TABS, query().get("tab"), (tab) => go(withQuery({ tab }), { replace: true })));
}

// `shown` has the job, its source, the card, its details, the layers that are on, and a name for its files.
export function inspector(shown, act) {
  const tab = query().get("tab");
  return [heading(shown), h("div.scroll", { "data-key": tab }, (Object.hasOwn(PAGES, tab) ? PAGES[tab] : summary)(shown, act)), documents(shown.job, shown.card, shown.name)];
}
