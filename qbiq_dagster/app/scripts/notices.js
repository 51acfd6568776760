// Tells the user something, or asks them.

import { button, iconButton } from "./controls.js";
import { h } from "./dom.js";

const READING_MS = 3500;
const MS_A_LETTER = 60;

export function toast(sentence, tone = "") {
  const node = h("div.toast", { class: tone }, h("span", {}, sentence), iconButton("close", "Dismiss", () => node.remove()));
  const toasts = document.querySelector("#toasts");
  for (const twin of [...toasts.children].filter((each) => each.textContent === sentence)) twin.remove();
  toasts.append(node);
  setTimeout(() => node.remove(), READING_MS + MS_A_LETTER * sentence.length);
}

// Resolves to false if it is declined, and otherwise to what was typed, or true.
export function ask({ title, text, yes, no = "Cancel", typed, placeholder, isGrave = false }) {
  const entry = typed !== undefined && h("input", { type: "text", value: typed, placeholder, "aria-label": title, required: true, maxlength: 200, autofocus: true });
  const dialog = h("dialog", { "aria-label": title },
    h("form", { method: "dialog" }, h("h2", {}, title), [text].flat().map((each) => each && h("p", {}, each)), entry,
      h("div.row.end", {}, no && button(no, () => dialog.close()), h("button.button", { class: isGrave ? "grave" : "primary", value: "yes" }, yes))));
  document.body.append(dialog);
  dialog.showModal();
  if (entry) entry.select();
  return new Promise((resolve) => dialog.addEventListener("close", () => {
    dialog.remove();
    resolve(dialog.returnValue === "yes" && (!entry || entry.value.trim()));
  }));
}
