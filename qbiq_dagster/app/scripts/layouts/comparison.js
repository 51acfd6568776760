// Layouts side by side.

import { PlanViewer } from "../../../writers/scripts/viewer.js";
import { badges, table } from "../../../writers/templates/parts.js";
import { listed, withQuery } from "../address.js";
import { link, state } from "../controls.js";
import { h } from "../dom.js";
import { get, send } from "../server.js";
import { MOST_COMPARED } from "./cards.js";

async function chosen(job, edits, name) {
  const its = edits.some(({ id }) => id === name) ? await get(`/jobs/${name}`) : job;
  const card = its === job ? job.cards[name - 1] : its.cards[0];
  if (!card) return null;
  const [title, path] = its === job ? [card.title, `/jobs/${job.id}/${card.number}`] : [`Your version: ${its.title}`, `/jobs/${its.id}`];
  return { id: its.id, card, title, path, details: await get(`/jobs/${its.id}/layouts/${card.key}`) };
}

// Each plan defines its own furniture, by ids that the others use too.
const apartFromOthers = (view, at) => ({ ...view, svg: view.svg.replaceAll(/(id="|href="#|url\(#)piece-/g, `$1piece${at}-`) });

function column({ card, title, path, details }, at) {
  const frame = h("div.frame", { role: "img", "aria-label": `The plan of ${title}` });
  const viewer = new PlanViewer(frame);
  viewer.show(apartFromOthers(details.view, at));
  viewer.showLayers(Object.keys(details.view.legends).filter((name) => name === "teams"));
  return h("li", {}, frame, h("a", { href: withQuery({}, path) }, h("strong", {}, title)), badges(card.badges));
}

export async function comparison(job, edits) {
  const all = (await Promise.all(listed("with").slice(0, MOST_COMPARED).map((name) => chosen(job, edits, name)))).filter(Boolean);
  const back = link("Back to the plan", withQuery({}, `/jobs/${job.id}`), { icon: "back", class: "bare" });
  if (all.length < 2) return state("Choose what to compare", `Tick Compare on two to ${MOST_COMPARED} layouts.`, back);
  const tables = await send("POST", "/comparison", { layouts: all.map(({ id, card }) => [id, card.key]) });
  const named = (each) => ({ ...each, head: [...each.head.slice(0, -all.length), ...all.map(({ title }) => title)] });
  return h("div.page.comparison", { style: `--columns:${all.length}` },
    h("header.row", {}, back, h("h1", {}, "Side by side")),
    h("ul.columns", {}, all.map(column)),
    tables.map((each) => h("section.card", {}, table(named(each)))));
}
