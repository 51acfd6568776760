// Starts the page.

import { follow, refresh, state } from "./address.js";
import { showComparison } from "./comparison.js";
import { pdfLink } from "./files.js";
import { showGallery } from "./gallery.js";
import { detailsOf } from "./job.js";
import { showChoices } from "./order.js";
import { find, on } from "./parts.js";
import { modelViewer, open, showStage } from "./stage.js";

function openChosen(event) {
  const number = Number(event.target.closest("[data-open]")?.dataset.open);
  if (!number) return;
  event.preventDefault();
  open(number);
}

async function showFirst() {
  find("#actions").append(...(await pdfLink()));
  const viewer = modelViewer(find("#showpiece"));
  viewer?.show((await detailsOf(1)).view);
  find("#showpiece").hidden = !viewer;
}

on("main", "click", openChosen);
on("#plot", "keydown", (event) => ["Enter", " "].includes(event.key) && openChosen(event));
on("nav a", "click", (event) => {
  event.preventDefault(); // the address holds the view, which a plain link would replace
  find(event.target.hash).scrollIntoView();
});

document.body.classList.add("live");
[showChoices, showGallery, showStage, showComparison].forEach(follow);
await Promise.all([refresh(), showFirst()]);
const asked = ["plan", "compare"].find((name) => state().has(name));
if (asked && !scrollY) find(`#${asked}`).scrollIntoView();
document.body.classList.add("ready");
