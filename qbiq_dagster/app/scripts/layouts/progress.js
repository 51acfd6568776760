// How far a job has got, or how it ended.

import { plan } from "../bar.js";
import { button, counted, link, spinner, state } from "../controls.js";
import { h } from "../dom.js";
import { send } from "../server.js";

const PHASES = { warming: "Warming up the engine", waiting: "Waiting for the job before it", reading: "Reading the floor", first: "Finding the first layouts", floors: "Dividing it up" };
const WAITS = {
  warming: "This takes a few seconds after a start, and up to a minute after an install.",
  floors: "Each floor or suite is planned in turn. You can leave this page, and come back.",
};
// What each stage is doing, and the shares of the whole at which it starts and ends.
const STAGES = { partition: ["Laying corridors", 0.05, 0.25], score: ["Placing rooms", 0.25, 0.55], optimise: ["Furnishing and checking", 0.55, 0.92] };

export const isActive = (job) => job.state === "waiting" || job.state === "running";

function doing({ phase, progress }) {
  if (!progress) return [PHASES[phase] ?? "Searching further", 0.03];
  const [words, from, to] = STAGES[progress.stage];
  const isOver = phase === "all" && progress.stage === "optimise" && progress.done === progress.total;
  return [isOver ? "Ranking, and writing the documents" : words, from + ((to - from) * progress.done) / (progress.total || 1)];
}

const stop = (job) => button("Stop", () => send("POST", `/jobs/${job.id}/stop`), { class: "small" });
const inDagster = (job) => job.dagster && link("See the run in Dagster", job.dagster, { class: "bare", icon: "open", target: "_blank" });

// Over the layouts that it has.
export function banner(job, project) {
  const again = project && button("Plan again", () => plan(project), { class: "small" });
  const said = (tone, ...children) => h("div.banner", { class: tone, role: "status" }, children);
  if (isActive(job)) {
    const [words, share] = doing(job);
    return said("busy", spinner(), h("span.grow", {}, h("strong", {}, `${counted(job.cards.length, "layout")} so far. `), `${words}…`), stop(job), h("i.progress", { style: `width:${100 * share}%` }));
  }
  if (job.state === "stopped") return said("plain", h("span.grow", {}, "Stopped early. These are the layouts that had been found."), again);
  if (job.problem) return said("bad", h("span.grow", {}, `${job.problem} These layouts were found before that.`), again);
  const isStale = job.inputs && job.inputs !== project?.kept.inputs && job.id === project?.plans[0]?.id;
  return isStale && said("doubt", h("span.grow", {}, "The floor, the brief or an option has changed since these were planned."), again);
}

const nextSteps = (project) => (project
  ? [link("Check the floor", `${project.path}/floor`), link("Change the brief", `${project.path}/brief`), button("Plan again", () => plan(project), { class: "primary" })]
  : [link("All projects", "/", { class: "primary" })]);

// In place of layouts, while it has none.
export function withoutLayouts(job, project, actions = nextSteps(project)) {
  if (isActive(job)) {
    const [words, share] = doing(job);
    const text = WAITS[job.phase] ?? "The results appear here as soon as they are found.";
    return h("div.state", { role: "status" }, spinner(), h("h2", {}, words), h("div.track", {}, h("i.progress", { style: `width:${100 * share}%` })), h("p", {}, text), stop(job));
  }
  const advice = project ? "" : " To answer by pointing, drop the same file on this page.";
  return job.problem ? state("No layouts were made", job.problem + advice, actions, inDagster(job)) : state("Stopped before any layout was found", null, actions);
}
