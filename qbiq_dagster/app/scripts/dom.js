// Builds elements and keeps them up to date. Users' text only ever reaches the page as text nodes.

import { make } from "../../writers/scripts/elements.js";

const handlersOf = new WeakMap();
const isShown = (value) => value !== null && value !== undefined && value !== false;
const nodesOf = (children) => children.flat(Infinity).filter(isShown);

// Attributes that are false or absent are left out, as are such children. Those that are functions are handlers.
export function h(tag, given = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const all = Object.entries({ ...given, class: nodesOf([classes, given.class]).join(" ") || null });
  const handlers = Object.fromEntries(all.filter(([, value]) => typeof value === "function"));
  const attributes = all.filter(([key, value]) => isShown(value) && !handlers[key]);
  const node = make(name, Object.fromEntries(attributes.map(([key, value]) => [key, value === true ? "" : value])), nodesOf(children));
  handlersOf.set(node, handlers);
  return Object.assign(node, handlers);
}

function patchAttributes(node, fresh) {
  for (const name of node.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && name !== "open") node.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  for (const name of Object.keys(handlersOf.get(node) ?? {})) node[name] = null;
  handlersOf.set(node, handlersOf.get(fresh));
  Object.assign(node, handlersOf.get(fresh));
}

function patch(node, fresh) {
  if (node.nodeName !== fresh.nodeName || node.dataset?.key !== fresh.dataset?.key) return node.replaceWith(fresh);
  if (node.nodeType === Node.TEXT_NODE) return node.data === fresh.data || (node.data = fresh.data);
  const { value, checked } = fresh;
  patchAttributes(node, fresh);
  fill(node, [...fresh.childNodes]);
  if (!node.matches("input, select, textarea")) return;
  const isTypedIn = node === document.activeElement && !node.matches("select");
  if (!isTypedIn && node.value !== value) node.value = value;
  node.checked = checked;
}

// Changes only what differs, so that the focus, the caret, the scroll and loaded pictures all stay.
export function fill(parent, ...children) {
  const old = [...parent.childNodes];
  const fresh = nodesOf(children).map((child) => (child instanceof Node ? child : new Text(child)));
  fresh.forEach((node, at) => (old[at] ? patch(old[at], node) : parent.append(node)));
  for (const node of old.slice(fresh.length)) node.remove();
}

// Keys for a whole screen, such as "Delete" or "Mod+Shift+z". A key that is typed into a field is that field's.
export function followKeys(keys, signal) {
  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.altKey || event.target.closest?.("input:not([type=checkbox]), select, textarea, dialog")) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const act = keys[(event.ctrlKey || event.metaKey ? `Mod+${event.shiftKey ? "Shift+" : ""}` : "") + key];
    if (!act) return;
    event.preventDefault();
    act();
  }, { signal });
}
