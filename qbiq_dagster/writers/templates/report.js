// The page's state: which alternative is open, which are compared, and how the gallery is ordered.

import { make } from "../scripts/elements.js";
import { legend } from "../scripts/legend.js";
import { PlanViewer } from "../scripts/viewer.js";
import { badges, detailsOf, find, findAll, programme, smallPrint, table, thumbnail } from "./parts.js";
import { plot } from "./plot.js";

const { layouts, figures, sign, across } = JSON.parse(find("#data").textContent);
const viewer = new PlanViewer(find("#viewer"));
const sliders = findAll("#weights input");
const filters = find("#filters").elements;
const pickers = findAll("#compared select");
const options = () => layouts.map(({ number }) => make("option", { value: number }, `Alternative ${number}`));
let shown = 1;
let compared = layouts.slice(0, 3).map((layout) => layout.number);

async function showPlan(number) {
  shown = ((number - 1 + layouts.length) % layouts.length) + 1;
  find("#shown").value = shown;
  const layout = layouts[shown - 1];
  const details = await detailsOf(shown);
  if (layout.number !== shown) return;
  viewer.show(details.view);
  find("#digest").replaceChildren(
    make("h3", {}, `Alternative ${shown}`),
    make("p", {}, layout.trade),
    badges(layout.badges),
    make("dl", { class: "headlines" }, layout.headlines.map(([label, text]) => make("div", {}, make("dt", {}, label), make("dd", {}, text)))),
    ...smallPrint(details.costNote));
  const card = (...children) => make("div", { class: "card" }, children);
  const folded = (content) => make("details", { class: "card" }, make("summary", {}, content.title), table({ ...content, title: "" }));
  find("#details").replaceChildren(
    card(table(details.brief)),
    make("div", {}, card(table(details.escape)),
      card(make("h3", {}, `Build time: ${layout.texts.build_weeks}`), programme(details.programme), smallPrint("The phases overlap."))),
    card(table(details.cost)),
    folded(details.figures),
    folded(details.schedule));
  await showOverlays();
}

async function showOverlays() {
  const boxes = findAll("[data-overlay]");
  const { view, escape } = await detailsOf(shown);
  const on = boxes.filter((box) => box.checked).map((box) => box.dataset.overlay);
  viewer.showLayers(on);
  const route = on.includes("escape") ? `The longest walk is ${layouts[shown - 1].texts.exit_walk_m}. ${escape.note}` : "";
  find("#legend").replaceChildren(legend(view, on), ...smallPrint(route), ...smallPrint(view.tags && `Tags. ${view.tags}.`));
}

function sideBySide(singles, mark) {
  const rows = singles[0].rows.map(([cells, role], index) => {
    const ours = singles.map((single) => single.rows[index][0].at(-1));
    return [role === "group" ? cells : mark(cells, ours), role];
  });
  return table({ title: singles[0].title, head: ["", ...compared.map((number) => `Alt. ${number}`)], rows });
}

function withBest([label], cells) {
  const [name, { better } = {}] = Object.entries(figures).find(([, figure]) => figure.label === label[0]) ?? [];
  const values = compared.map((number) => layouts[number - 1].figures[name] ?? null);
  const merits = values.map((value) => (value === null ? -Infinity : better * value));
  const best = better && new Set(cells.map(([text]) => text)).size > 1 && cells[merits.indexOf(Math.max(...merits))][0];
  return [label, ...cells.map(([text, tone]) => [text, text === best ? "best" : tone])];
}

async function showComparison(numbers) {
  compared = numbers;
  for (const box of findAll("#gallery input")) box.checked = compared.includes(Number(box.value));
  const [details, pictures] = await Promise.all([detailsOf, thumbnail].map((load) => Promise.all(numbers.map(load))));
  if (numbers !== compared) return;
  find("#compared").style.setProperty("--columns", compared.length);
  pickers.forEach((picker, place) => {
    picker.value = compared[place] ?? "";
    picker.parentNode.classList.toggle("empty", place >= compared.length);
    picker.parentNode.hidden = place > compared.length || place >= layouts.length;
    picker.nextElementSibling.replaceChildren(pictures[place] ?? "");
    picker.nextElementSibling.dataset.open = compared[place] ?? "";
  });
  find("#comparison").replaceChildren(...sideBySide(details.map((each) => each.figures), withBest));
}

// With the job's own weights this is the job's own order, in which the first three were also chosen to differ.
function ranked() {
  if (sliders.every((slider) => slider.valueAsNumber === Number(slider.defaultValue))) return layouts;
  const score = (layout) => sliders.reduce((sum, slider) => sum + slider.valueAsNumber * layout.scores[slider.name], 0);
  return [...layouts].sort((a, b) => a.tier - b.tier || score(b) - score(a));
}

function isShown(layout) {
  const flagged = ["brief", "escape", "unsprinklered", "pareto"].every((name) => layout[name] || !filters[name].checked);
  return flagged && !(layout.figures.seats < filters.seats.valueAsNumber) && !(layout.figures.cost > filters.cost.valueAsNumber);
}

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
  const tick = make("input", { type: "checkbox", value: number, "aria-label": `Compare alternative ${number}` });
  return [layout, make("li", { class: "card", "data-number": number },
    picture,
    make("div", { class: "foot" }, make("h3", {}, `Alternative ${number}`), make("label", {}, tick, "Compare")),
    make("p", {}, `${texts.seats} seats · ${layout.price} · ${texts.build_weeks}`),
    make("p", { class: "small" }),
    badges([...layout.badges.filter(([, tone]) => tone !== "good"), ...(layout.pareto ? [["Pareto front", "front"]] : [])]))];
}));

function showPlot() {
  const width = Math.max(280, find("#plot").clientWidth);
  find("#plot").replaceChildren(plot(layouts, { width, sign, across, label: figures[across].label, leaders: ranked().slice(0, 3), isShown }));
}

function showGallery() {
  const order = ranked();
  const key = filters.sort.value;
  const merit = (layout) => (layout.figures[key] === null ? -Number.MAX_VALUE : figures[key].better * layout.figures[key]);
  const listed = (key ? [...order].sort((a, b) => merit(b) - merit(a)) : order).filter(isShown);
  const noted = key || "daylight";
  for (const layout of listed) {
    tiles.get(layout).querySelector(".small").textContent = `Rank ${order.indexOf(layout) + 1} · ${figures[noted].label}: ${layout.texts[noted]}`;
  }
  find("#gallery").replaceChildren(...listed.map((layout) => tiles.get(layout)));
  find("#matching").textContent = listed.length ? `Showing ${listed.length} of ${layouts.length}` : "No alternative passes these filters.";
  find("#ranking").textContent = `Best with these weights: ${order.slice(0, 3).map((layout) => layout.number).join(", ")}.`;
  for (const slider of sliders) slider.nextElementSibling.textContent = slider.valueAsNumber.toFixed(1);
  showPlot();
}

function open(event) {
  const number = Number(event.target.closest("[data-open]")?.dataset.open);
  if (!number) return;
  event.preventDefault();
  showPlan(number);
  find("#plan").scrollIntoView();
  find("#viewer").focus({ preventScroll: true });
}

const on = (selector, type, listener) => findAll(selector).forEach((node) => node.addEventListener(type, listener));
on("main", "click", open);
on("#plot", "keydown", (event) => ["Enter", " "].includes(event.key) && open(event));
on("#shown", "change", (event) => showPlan(Number(event.target.value)));
on("#previous", "click", () => showPlan(shown - 1));
on("#next", "click", () => showPlan(shown + 1));
on("#zoom-in", "click", () => viewer.zoom(1.5));
on("#zoom-out", "click", () => viewer.zoom(1 / 1.5));
on("#zoom-fit", "click", () => viewer.zoom(0));
on("[data-overlay]", "change", showOverlays);
on("form", "input", showGallery);
on("form", "submit", (event) => event.preventDefault());
on("#weights", "reset", () => setTimeout(showGallery));
on("#compare-best", "click", () => {
  showComparison(ranked().slice(0, 3).map((layout) => layout.number));
  find("#compare").scrollIntoView();
});
on("#compared select", "change", () => showComparison(pickers.map((picker) => Number(picker.value)).filter(Boolean)));
on("#gallery", "change", ({ target }) => {
  const number = Number(target.value);
  const others = compared.filter((each) => each !== number);
  showComparison(target.checked || !others.length ? [...others, number].slice(-3) : others);
});

document.body.classList.add("live");
find("#shown").append(...options());
pickers.forEach((picker, place) => picker.append(...(place ? [make("option", { value: "" }, "None")] : []), ...options()));
showGallery();
new ResizeObserver(() => requestAnimationFrame(showPlot)).observe(find("#plot"));
await Promise.all([showPlan(1), showComparison(compared)]);
document.body.classList.add("ready");
