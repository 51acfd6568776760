// Lists of a job's layouts: the rail beside the plan, and the gallery of them all.

import { badges } from "../../../writers/templates/parts.js";
import { go, listed, query, withQuery } from "../address.js";
import { counted, cover, facts, link, select, tick, when } from "../controls.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";

export const MOST_COMPARED = 4;

export function inOrder({ cards, sorts }) {
  const by = query().get("sort");
  if (!sorts?.[by]) return cards;
  const worth = (card) => (card.figures[by] === null ? -Infinity : card.figures[by] * (sorts[by].better || 1));
  return cards.toSorted((one, other) => worth(other) - worth(one) || one.number - other.number);
}

function sorter({ sorts }) {
  const options = [[null, "Best first"], ...Object.entries(sorts).map(([name, { label }]) => [name, `By ${label.toLowerCase()}`])];
  return select("Sort", options, query().get("sort"), (sort) => go(withQuery({ sort }), { replace: true }), { class: "grow" });
}

// A layout is named in the address by its number, and an edited one by its job.
function compareTick(name, title) {
  const chosen = listed("with");
  const set = (isOn) => go(withQuery({ with: isOn ? [...chosen, name] : chosen.filter((each) => each !== name) }), { replace: true });
  return tick("Compare", chosen.includes(name), set, { "aria-label": `Compare ${title}`, disabled: !chosen.includes(name) && chosen.length >= MOST_COMPARED });
}

const pictureOf = (job, card) => h("div.cover", {}, cover(`/api/jobs/${job.id}/layouts/${card.key}/thumbnail.svg`));
const worstTone = ({ badges: all }) => ["bad", "doubt", "good"].find((tone) => all.some(([, its]) => its === tone));

function railCard(job, card, isShown) {
  const by = query().get("sort");
  const second = job.sorts[by] && by !== "cost" && by !== "seats" ? card.texts[by] : card.price;
  return h("li.mini", { "data-key": card.key },
    h("a", { href: withQuery({}, `/jobs/${job.id}/${card.number}`), "aria-current": isShown && "true", "aria-label": card.title },
      pictureOf(job, card),
      h("strong", {}, h("span.rank", {}, card.number), card.name || `Alternative ${card.number}`),
      h("span.help", {}, h("i.dot", { class: worstTone(card), title: card.badges.map(([text]) => text).join(", ") }), `${card.texts.seats} workplaces · ${second}`)),
    compareTick(String(card.number), card.title));
}

function editCard(edit, isShown, look = "mini") {
  return h("li", { class: look, "data-key": edit.id },
    h("a", { href: withQuery({}, `/jobs/${edit.id}`), "aria-current": isShown && "true" },
      h("div.cover", {}, cover(`/api/jobs/${edit.id}/cover.svg?step=${edit.steps[edit.at].id}`)),
      h("strong", {}, h("span.rank", {}, icon("edit")), edit.title), h("span.help", {}, `Your version · ${counted(edit.at, "change")}`)),
    compareTick(edit.id, `your version of ${edit.title}`));
}

function compareLink(job) {
  const count = listed("with").length;
  return count > 0 && h("footer", {}, count > 1
    ? link(`Compare these ${count}`, withQuery({}, `/jobs/${job.id}/compare`), { class: "primary wide", icon: "compare" })
    : h("p.help", {}, "Tick another to compare."));
}

function runs(job, plans) {
  if (job.kind === "member") return link(job.title, `/studies/${job.id.split("-")[0]}`, { icon: "back", title: "Back to the whole" });
  const options = plans.map(({ id, created }, at) => [id, `Plan ${plans.length - at}, ${when(created)}`]);
  return plans.length > 1 && select("Plan", options, job.id, (id) => go(`/jobs/${id}`), { class: "wide" });
}

// `shown` is the key of a layout, or the id of an edit.
export function rail(job, edits, plans, shown) {
  return [
    h("header", {}, runs(job, plans), job.cards.length > 0 && h("div.row", {}, sorter(job),
      link("All", withQuery({}, `/jobs/${job.id}/all`), { icon: "grid", "aria-label": "All layouts" }))),
    h("ul.scroll", { "aria-label": "Layouts" }, edits.map((edit) => editCard(edit, edit.id === shown)), inOrder(job).map((card) => railCard(job, card, card.key === shown))),
    compareLink(job),
  ];
}

export function gallery(job, edits) {
  const tile = (card) => h("li.tile", { "data-key": card.key },
    h("a", { href: withQuery({}, `/jobs/${job.id}/${card.number}`) }, pictureOf(job, card),
      h("strong", {}, h("span.rank", {}, card.number), card.name || `Alternative ${card.number}`), badges(card.badges), facts(card.headlines)),
    compareTick(String(card.number), card.title));
  return h("div.page.gallery", {},
    h("header.row", {}, link("Back to the plan", withQuery({}, `/jobs/${job.id}`), { icon: "back", class: "bare" }),
      h("h1.grow", {}, counted(job.cards.length, "layout")), h("div", {}, sorter(job)), compareLink(job)),
    h("ul.tiles", {}, edits.map((edit) => editCard(edit, false, "tile")), inOrder(job).map(tile)));
}
