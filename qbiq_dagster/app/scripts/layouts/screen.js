// A job's layouts as they are found: one open, all in a gallery, or some side by side.

import { go, query, withQuery } from "../address.js";
import { showBar } from "../bar.js";
import { fill, followKeys, h } from "../dom.js";
import { KINDS } from "../leasing/forms.js";
import { openProject } from "../project.js";
import { get } from "../server.js";
import { gallery, inOrder, rail } from "./cards.js";
import { comparison } from "./comparison.js";
import { inspector } from "./inspector.js";
import { banner, isActive, withoutLayouts } from "./progress.js";
import { Stage } from "./stage.js";

const LOOK_AGAIN_MS = { none: 100, some: 400, unanswered: 1500 }; // by the layouts that there are
const MOST_REMEMBERED = 30;

class LayoutsScreen {
  #job = null; // that of the address
  #source = null; // the same, or the one that an edit began from
  #project = null;
  #part; // of the address: a number, "all" or "compare"
  #shown = null; // what is on the stage
  #details = new Map();
  #turn = 0; // what was begun on an earlier one is dropped
  #timer;
  #banner = h("div");
  #rail = h("nav.rail", { "aria-label": "Layouts" });
  #panel = h("aside.panel.inspector");
  #page = h("div.scroll");
  #bench;
  #stage;
  #signal;

  constructor(root, signal) {
    this.#signal = signal;
    this.#stage = new Stage({ draw: () => this.#draw(true), take: (job) => this.#changed(job), reload: () => this.open([this.#job.id, this.#part]) }, signal);
    this.#bench = h("div.workbench.layouts", { hidden: true }, this.#rail, this.#stage.node, this.#panel);
    root.append(this.#banner, this.#bench, this.#page);
    followKeys({ PageDown: () => this.#step(1), PageUp: () => this.#step(-1), j: () => this.#step(1), k: () => this.#step(-1) }, signal);
  }

  async open([id, part]) {
    const turn = ++this.#turn;
    const job = await get(`/jobs/${id}`);
    if (job.kind in KINDS) return this.#isOn(turn) && go(`/studies/${id}`, { replace: true });
    const source = job.source ? await get(`/jobs/${job.source}`) : job;
    const isKnown = this.#source?.id === source.id;
    const project = isKnown ? this.#project : source.project && (await openProject(source.project));
    if (!this.#isOn(turn)) return;
    [this.#job, this.#source, this.#project, this.#part] = [job, source, project, part];
    showBar(project ? { project, step: source.kind === "member" ? "leasing" : "layouts" } : { title: source.title });
    await this.#show(turn);
    this.#watch();
  }

  #isOn(turn) {
    return turn === this.#turn && !this.#signal.aborted;
  }

  #watch(wait = LOOK_AGAIN_MS[this.#source.cards.length ? "some" : "none"]) {
    clearTimeout(this.#timer);
    if (!isActive(this.#source) || this.#signal.aborted) return;
    this.#timer = setTimeout(() => this.#look().then(() => this.#watch(), () => this.#watch(LOOK_AGAIN_MS.unanswered)), wait);
  }

  // A layout that someone has chosen stays open as better ones come in above it.
  async #look() {
    const turn = this.#turn;
    const source = await get(`/jobs/${this.#source.id}`);
    if (!this.#isOn(turn) || this.#stage.editor.isBusy) return;
    if (this.#job === this.#source) this.#job = source;
    this.#source = source;
    const isChosen = this.#job === source && (/^\d/.test(this.#part) || this.#stage.editor.isInUse);
    const moved = isChosen && this.#job.cards.find(({ key }) => key === this.#shown?.card.key);
    if (moved) history.replaceState(null, "", withQuery({}, `/jobs/${this.#job.id}/${(this.#part = String(moved.number))}`));
    if (this.#part === "compare") fill(this.#banner, banner(source, this.#project));
    else await this.#show(turn);
  }

  async #changed(job) {
    if (this.#signal.aborted) return;
    if (job.id !== this.#job.id) history.pushState(null, "", withQuery({}, `/jobs/${job.id}`));
    [this.#job, this.#part] = [job, undefined];
    await this.#show(++this.#turn, true);
  }

  #step(by) {
    if (this.#bench.hidden) return;
    const order = inOrder(this.#source);
    const next = order[order.findIndex(({ key }) => key === this.#shown.card.key) + by];
    if (next) go(withQuery({}, `/jobs/${this.#source.id}/${next.number}`));
  }

  async #detailsOf(job, { key, number }) {
    const name = [job.id, job.steps[job.at]?.id, job.state, key, number].join();
    if (!this.#details.has(name)) this.#details.set(name, await get(`/jobs/${job.id}/layouts/${key}`));
    if (this.#details.size > MOST_REMEMBERED) this.#details.delete(this.#details.keys().next().value);
    return this.#details.get(name);
  }

  async #show(turn, isChange = false) {
    const [job, source, part] = [this.#job, this.#source, this.#part];
    const card = part === "all" || part === "compare" ? null : (job.cards[part - 1] ?? job.cards[0]);
    const details = card && (await this.#detailsOf(job, card));
    const asBuilt = card && job.asBuilt && query().get("view") === "built" ? await get(`/jobs/${job.id}/layouts/${card.key}/as-built`) : null;
    const page = part === "compare" && job.cards.length && (await comparison(source, job.edits));
    if (!this.#isOn(turn)) return;
    const isSame = isChange || card?.key === this.#shown?.card.key;
    const name = `${source.kind === "plan" ? this.#project.name : source.title} - ${job.source ? job.title : `alternative ${card?.number}`}`;
    this.#shown = card && { job, source, card, details, asBuilt, name };
    [this.#bench.hidden, this.#page.hidden] = [!card, Boolean(card)];
    fill(this.#banner, source.cards.length > 0 && banner(source, this.#project));
    if (page) this.#page.replaceChildren(page);
    else fill(this.#page, !card && (job.cards.length ? gallery(source, job.edits) : withoutLayouts(job, this.#project)));
    this.#draw(isSame);
    if (!isSame) this.#rail.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  #draw(isSame) {
    const shown = this.#shown;
    if (!shown) return this.#stage.editor.show(null);
    this.#stage.show(shown, isSame);
    fill(this.#rail, rail(shown.source, shown.job.edits, this.#project?.plans ?? [], shown.job.source ? shown.job.id : shown.card.key));
    fill(this.#panel, inspector({ ...shown, layers: this.#stage.layers }, this.#stage.editor.act));
  }
}

export async function layoutsScreen(root, parts, signal) {
  const screen = new LayoutsScreen(root, signal);
  await screen.open(parts);
  return (later) => screen.open(later);
}
