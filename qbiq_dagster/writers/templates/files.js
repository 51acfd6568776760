// Links to the documents beside the report. A page on a disk cannot ask whether a file is there, but it can try to load
// a picture. So the links appear only once the first drawing has loaded, and a report that was mailed alone has none.

import { make } from "../scripts/elements.js";
import { detailsOf, job, svgAddress } from "./job.js";
import { find } from "./parts.js";

const NAMES = { xlsx: "Workbook", dxf: "DXF", svg: "SVG" };

const areBeside = new Promise((answer) => {
  if (!job.documents.length) return answer(false);
  Object.assign(new Image(), { onload: () => answer(true), onerror: () => answer(false) }).src = job.documents[0].svg;
});

const link = (text, href, more = {}) => make("a", { class: "button", href, ...more }, text);
export const pdfLink = async () => ((await areBeside) && job.pdf ? [link("PDF", job.pdf)] : []);

function printPlan() {
  document.body.classList.add("one");
  addEventListener("afterprint", () => document.body.classList.remove("one"), { once: true });
  print();
}

export async function filesOf(number) {
  const documents = (await areBeside) && job.documents[number - 1];
  const details = await detailsOf(number);
  details.file ??= svgAddress(details.view.svg, `${find("#fonts").textContent}svg{background:#fff}.daylight,.escape{display:none}`);
  const links = documents
    ? [await pdfLink(), Object.entries(NAMES).map(([format, name]) => link(name, documents[format]))]
    : link("SVG", details.file, { download: `alternative-${number}.svg` });
  const printer = Object.assign(make("button", {}, "Print"), { onclick: printPlan });
  const format = documents ? "ifc" : "pdf";
  return [
    make("div", { class: "controls" }, links, printer),
    make("p", { class: "small" },
      `For ${documents ? "IFC or GLB" : "its PDF, workbook, DXF, IFC or GLB"}, ask ${job.firm || "the sender"}, or run this in the job's folder: `,
      make("code", {}, `qbiq export . --layout ${number} --format ${format} --out ${number}.${format}`)),
  ];
}
