// The key to a view's colours and lines.

import { make } from "./elements.js";

const swatch = ({ form, fill, stroke }) =>
  make("span", { class: `swatch ${form}`, style: `background:${fill ?? "none"};border-color:${stroke}` });

// `layers` names those of the view's own that are switched on, such as "daylight".
export function legend(view, layers = []) {
  const keys = ["plan", ...layers].flatMap((name) => view.legends[name] ?? []);
  return make("ul", { class: "plan-legend" }, keys.map((key) => make("li", {}, swatch(key), key.text)));
}
