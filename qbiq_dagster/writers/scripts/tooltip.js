// The card that says what is being pointed at.

import { make } from "./elements.js";
import { clamp } from "./gestures.js";

const GAP_PX = 14;

export class Tooltip {
  node = make("div", { class: "plan-tip", role: "tooltip", hidden: "" });

  show({ name, tag, area, size, seats, team, desks }, colour, { clientX, clientY }) {
    const count = (number, noun) => number && `${number} ${noun}${number === 1 ? "" : "s"}`;
    const facts = [area, size, count(seats, "seat"), desks && `room for ${count(desks, "desk")}`].filter(Boolean);
    this.node.replaceChildren(
      make("strong", {}, name, tag ? make("small", {}, tag) : []),
      make("span", {}, facts.join(" · ")),
      team ? make("span", {}, make("i", { style: `background:${colour}` }), team) : "");
    this.node.hidden = false;
    const frame = this.node.parentNode.getBoundingClientRect();
    const [x, y] = [clientX - frame.left, clientY - frame.top];
    const above = y - GAP_PX - this.node.offsetHeight;
    this.node.style.left = `${clamp(x + GAP_PX, 0, frame.width - this.node.offsetWidth)}px`;
    this.node.style.top = `${above < 0 ? y + 2 * GAP_PX : above}px`;
  }

  hide() {
    this.node.hidden = true;
  }
}
