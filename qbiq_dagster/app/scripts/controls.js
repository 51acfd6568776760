// The controls that every screen uses.

import { h } from "./dom.js";
import { icon } from "./icons.js";

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const when = (seconds) =>
  new Date(1000 * seconds).toLocaleString(undefined, { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });

export function button(label, onclick, { icon: name, ...more } = {}) {
  return h("button.button", { type: "button", onclick, ...more }, name && icon(name), h("span", {}, label));
}

export function iconButton(name, label, onclick, more = {}) {
  return h("button.button.bare.square", { type: "button", "aria-label": label, title: label, onclick, ...more }, icon(name));
}

export function link(label, href, { icon: name, ...more } = {}) {
  return h("a.button", { href, ...more }, name && icon(name), h("span", {}, label));
}

// `options` are pairs of a value and its label.
export function select(label, options, value, choose, more = {}) {
  const onchange = ({ target }) => choose(options[target.selectedIndex][0]);
  return h("select", { "aria-label": label, onchange, ...more },
    options.map(([each, text], at) => h("option", { value: at, selected: each === (value ?? null) }, text)));
}

export function segments(label, options, value, choose) {
  return h("div.segments", { role: "group", "aria-label": label }, options.map(([each, text, title]) =>
    h("button", { type: "button", title, "aria-pressed": String(each === (value ?? null)), onclick: () => choose(each) }, text)));
}

// What was typed goes on as text, for the readers to make sense of, and as null if it is blank.
export function input(label, value, set, { on = "oninput", ...more } = {}) {
  const handler = ({ target }) => set(target.value.trim() ? target.value : null);
  return h("input", { type: "text", "aria-label": label, value: value ?? "", autocomplete: "off", [on]: handler, ...more });
}

export function stepper(label, value, set, { least = 0, most = Infinity, by = 1, placeholder } = {}) {
  const step = (sign) => set(Math.min(most, Math.max(least, (Number(value ?? placeholder) || 0) + sign * by)));
  const onkeydown = (event) => {
    const sign = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!sign) return;
    event.preventDefault();
    event.target.value = Math.min(most, Math.max(least, (Number(event.target.value || placeholder) || 0) + sign * by));
    event.target.dispatchEvent(new Event("input"));
  };
  return h("span.stepper", {},
    iconButton("less", `Fewer: ${label}`, () => step(-1), { tabindex: -1 }),
    input(label, value, (text) => set(/^\s*\d+\s*$/.test(text) ? Number(text) : text), { inputmode: "numeric", placeholder, onkeydown }),
    iconButton("add", `More: ${label}`, () => step(1), { tabindex: -1 }));
}

export const tick = (label, checked, set, more = {}) =>
  h("label.tick", {}, h("input", { type: "checkbox", checked: Boolean(checked), onchange: ({ target }) => set(target.checked), ...more }), label);

export const field = (label, control, help) =>
  h("div.field", {}, h("span.label", { "aria-hidden": "true" }, label), control, help && h("span.help", {}, help));

export const facts = (pairs) => h("dl.facts", {}, pairs.map(([name, text, more]) => h("div", {}, h("dt", {}, name), h("dd", {}, text, more))));

export const spinner = () => h("span.spinner", { "aria-hidden": "true" });

// What fills a screen that is empty, waiting or failed.
export const state = (title, text, ...actions) =>
  h("div.state", {}, h("h2", {}, title), text && h("p", {}, text), h("div.row", {}, actions));

export const waiting = (title, text) => h("div.state", { role: "status" }, spinner(), h("h2", {}, title), text && h("p", {}, text));

// A picture that the server may have none of.
export const cover = (src, more = {}) => h("img", { src, alt: "", loading: "lazy", onerror: ({ target }) => target.classList.add("missing"), ...more });
