// A project as this tab sees it. What is changed shows at once, and is held here until the server has kept it.
//
// Events: "change" for anything that shows, and "saved" once the server's copy is a new one.

import { ask, toast } from "./notices.js";
import { get, send } from "./server.js";

const PAUSE_MS = 200;
const RETRY_MS = 1500;
const opened = new Map();

const valueIn = (kept, { part, key }) => (part === "name" ? kept.name : kept[part][key]) ?? null;

// A field that is being typed in keeps its text, and so would hide what another tab has put there.
const leaveField = () => document.activeElement.matches("input") && document.activeElement.blur();

class Project extends EventTarget {
  isOffline = false;
  #pending;
  #saving = Promise.resolve();
  #timer;

  constructor(kept) {
    super();
    [this.id, this.kept, this.path] = [kept.id, kept, `/projects/${kept.id}`];
    this.#pending = new Map(JSON.parse(sessionStorage.getItem(this.path)));
    this.#later(0);
    addEventListener("pagehide", () => this.#pending.size && send("PATCH", this.path, { amendments: [...this.#pending.values()] }, { keepalive: true }));
    addEventListener("beforeunload", (event) => this.isOffline && event.preventDefault());
  }

  get name() {
    return this.#pending.get("name/")?.now ?? this.kept.name;
  }

  get isSaved() {
    return !this.#pending.size;
  }

  get plans() {
    return this.kept.jobs.filter((job) => job.kind === "plan");
  }

  // "files", "drawing", "brief", "options", "brand" or "leasing".
  part(name) {
    const changed = [...this.#pending.values()].filter(({ part }) => part === name).map(({ key, now }) => [key, now]);
    return Object.fromEntries(Object.entries({ ...this.kept[name], ...Object.fromEntries(changed) }).filter(([, value]) => value !== null));
  }

  fileName(role) {
    return this.part("files")[role]?.split("/").at(-1);
  }

  // A null or an empty list takes a value away.
  set(part, values) {
    for (const [key, value] of Object.entries(values)) {
      const { was } = this.#pending.get(`${part}/${key}`) ?? { was: valueIn(this.kept, { part, key }) };
      this.#pending.set(`${part}/${key}`, { part, key, was, now: value?.length === 0 ? null : (value ?? null) });
    }
    this.#tell();
    this.#later(PAUSE_MS);
  }

  save() {
    clearTimeout(this.#timer);
    this.#saving = this.#saving.then(() => this.#send());
    return this.#saving;
  }

  // For a request that answers with the project.
  async after(asking) {
    await this.save();
    const kept = await asking();
    this.#take(kept);
    return kept;
  }

  refresh() {
    return this.after(async () => {
      const kept = await get(this.path);
      if (kept.changed > this.kept.changed && this.isSaved) leaveField();
      return kept;
    });
  }

  #take(kept) {
    if (kept.changed < this.kept.changed) return;
    const isNew = kept.inputs !== this.kept.inputs;
    this.kept = kept;
    this.#tell();
    if (isNew) this.dispatchEvent(new Event("saved"));
  }

  #tell() {
    sessionStorage.setItem(this.path, JSON.stringify([...this.#pending]));
    this.dispatchEvent(new Event("change"));
  }

  #later(ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.save(), ms);
  }

  async #send() {
    const sent = new Map(this.#pending);
    if (!sent.size) return;
    try {
      const kept = await send("PATCH", this.path, { amendments: [...sent.values()] });
      for (const [name, each] of sent) {
        if (this.#pending.get(name) === each) this.#pending.delete(name);
        else this.#pending.get(name).was = each.now;
      }
      this.isOffline = false;
      this.#take(kept);
    } catch (error) {
      await this.#recover(error);
    }
  }

  async #recover({ status, message }) {
    this.isOffline = !status || status >= 500;
    const theirs = status === 409 && (await get(this.path).catch(() => null));
    if (theirs) await this.#settle(theirs);
    else if (this.isOffline || status === 409) this.#later(RETRY_MS);
    else {
      this.#pending.clear();
      toast(message, "bad");
    }
    this.#tell();
  }

  async #settle(theirs) {
    const text = "The same value has been changed there since this tab showed it. Which should stand?";
    leaveField();
    const isMine = await ask({ title: "Changed in another tab", text, yes: "This tab's", no: "The other tab's" });
    for (const [name, each] of this.#pending) {
      const now = valueIn(theirs, each);
      if (isMine) each.was = now;
      else if (JSON.stringify(now) !== JSON.stringify(each.was)) this.#pending.delete(name);
    }
    this.#take(theirs);
    await this.#send();
  }
}

export async function openProject(id) {
  if (opened.has(id)) await opened.get(id).refresh();
  else {
    const kept = await get(`/projects/${id}`);
    if (!opened.has(id)) opened.set(id, new Project(kept));
  }
  return opened.get(id);
}

// Asks again whenever the project is saved, one question at a time, and passes on only an answer that is still true.
export function following(project, part, take, signal) {
  let isAsking = false;
  async function again() {
    if (isAsking) return;
    isAsking = true;
    const { inputs } = project.kept;
    const answer = await get(`${project.path}/${part}`).catch((error) => ({ error }));
    isAsking = false;
    if (signal.aborted) return;
    if (inputs !== project.kept.inputs) return again();
    if (answer.error?.status === 0) setTimeout(again, RETRY_MS);
    take(answer);
  }
  project.addEventListener("saved", again, { signal });
  again();
}
