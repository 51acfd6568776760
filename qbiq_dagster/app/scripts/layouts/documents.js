// Any document of a layout, in one click.

import { button } from "../controls.js";
import { h } from "../dom.js";
import { about, request } from "../server.js";

const WHAT = {
  pdf: "A booklet to send to the client", dxf: "The drawing, for CAD", xlsx: "The schedule and the costs",
  ifc: "The model, for BIM", svg: "The plan, for a slide or a page", glb: "The 3D model",
};
const KEPT_MS = 60_000; // for the browser to save it

async function download(node, path, name) {
  node.setAttribute("aria-busy", "true");
  try {
    const href = URL.createObjectURL(await (await request("GET", path)).blob());
    h("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
  } finally {
    node.removeAttribute("aria-busy");
  }
}

export function documents(job, card, name) {
  const one = (format) => button(format.toUpperCase(),
    ({ currentTarget }) => download(currentTarget, `/jobs/${job.id}/layouts/${card.key}/documents/${format}`, `${name}.${format}`),
    { title: WHAT[format], "aria-label": `Download ${format.toUpperCase()}`, ...(format === "pdf" ? { class: "primary", icon: "download" } : { class: "small" }) });
  return h("footer.documents", {}, about.formats.toSorted((first, second) => (second === "pdf") - (first === "pdf")).map(one));
}
