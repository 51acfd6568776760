// Every alternative as a tile and as a point, in the chosen order.

import { make } from "../scripts/elements.js";
import { change } from "./address.js";
import { tick, ticked } from "./comparison.js";
import { job, layouts, thumbnail } from "./job.js";
import { inOrder, isShown, ranked, sortedBy } from "./order.js";
import { badges, find, on } from "./parts.js";
import { plot } from "./plot.js";

const inSight = new IntersectionObserver((sightings) => {
  for (const { target } of sightings.filter((each) => each.isIntersecting)) {
    inSight.unobserve(target);
    thumbnail(Number(target.dataset.open)).then((picture) => target.replaceChildren(picture));
  }
}, { rootMargin: "400px" });

const tiles = new Map(layouts.map((layout) => {
  const { number, texts } = layout;
  const picture = make("button", { class: "picture", "data-open": number, "aria-label": `Open alternative ${number}` });
  inSight.observe(picture);
  const box = make("input", { type: "checkbox", value: number, "aria-label": `Compare alternative ${number}` });
  return [layout, make("li", { class: "card", "data-number": number },
    picture,
    make("div", { class: "foot" }, make("h3", {}, `Alternative ${number}`), make("label", {}, box, "Compare")),
    layout.name ? make("p", {}, layout.name) : [],
    make("p", {}, `${texts.seats} workplaces · ${layout.price} · ${texts.build_weeks}`),
    make("p", { class: "small" }),
    make("p", { class: "lacks" }, layout.lacks),
    badges([...layout.badges.filter(([, tone]) => tone !== "good"), ...(layout.pareto ? [["Pareto front", "front"]] : [])]))];
}));

const leaders = () => ranked().slice(0, 3);

function showPlot() {
  const { sign, across, figures } = job;
  const width = Math.max(280, find("#plot").clientWidth);
  find("#plot").replaceChildren(plot(layouts, { width, sign, across, label: figures[across].label, leaders: leaders(), isShown }));
}

export function showGallery() {
  const [order, listed, noted] = [ranked(), inOrder(), sortedBy() || "daylight"];
  for (const [layout, tile] of tiles) {
    tile.querySelector(".small").textContent = `Rank ${order.indexOf(layout) + 1} · ${job.figures[noted].label}: ${layout.texts[noted]}`;
    tile.querySelector("input").checked = ticked().includes(layout.number);
  }
  // Moving a tile would take the keyboard's focus from it.
  const [gallery, wanted] = [find("#gallery"), listed.map((layout) => tiles.get(layout))];
  const isAsWanted = wanted.length === gallery.children.length && wanted.every((tile, place) => gallery.children[place] === tile);
  if (!isAsWanted) gallery.replaceChildren(...wanted);
  find("#matching").textContent = listed.length ? `Showing ${listed.length} of ${layouts.length}` : "No alternative passes these filters.";
  find("#ranking").textContent = `Best with these weights: ${leaders().map((layout) => layout.number).join(", ")}.`;
  showPlot();
}

on("#gallery", "change", ({ target }) => tick(Number(target.value), target.checked));
on("#compare-best", "click", () => {
  change({ compare: leaders().map((layout) => layout.number) }, { isStep: true });
  find("#compare").scrollIntoView();
});
new ResizeObserver(() => requestAnimationFrame(showPlot)).observe(find("#plot"));
