// The page's state lives in its address, so that Back, reloading and a copied link all bring back the same view.

import { layouts } from "./job.js";

const listeners = [];

export const state = () => new URLSearchParams(location.hash.slice(1));
export const listed = (name) => state().get(name)?.split(",") ?? [];
export const numbers = (name) => [...new Set(listed(name).map(Number))].filter((number) => layouts[number - 1]);
export const follow = (listener) => listeners.push(listener);
export const refresh = () => Promise.all(listeners.map((listener) => listener()));

// An empty value takes its name out. `isStep` makes the change one that Back undoes.
export function change(values, { isStep = false } = {}) {
  const next = state();
  for (const [name, value] of Object.entries(values)) {
    if (String(value)) next.set(name, value);
    else next.delete(name);
  }
  const hash = `#${String(next).replaceAll("%2C", ",")}`;
  history[isStep && hash !== location.hash ? "pushState" : "replaceState"](null, "", hash);
  return refresh();
}

addEventListener("hashchange", refresh);
