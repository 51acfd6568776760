// A dropped spreadsheet, with how each cell was read. Any cell can be typed over.

import { button, input } from "../controls.js";
import { h } from "../dom.js";
import { tellLeftOut } from "../files.js";
import { send } from "../server.js";

const FATES = { used: "Used", assumption: "Read on an assumption", unused: "Not used, or only in part", question: "In doubt" };
const MOST_ROWS = 300; // that are shown of a sheet
const CELL_LETTERS = [4, 30];

function grid({ name, columns, rows }, correct) {
  const shown = [...rows.slice(0, MOST_ROWS), { number: rows.at(-1).number + 1, cells: {}, readAs: [] }];
  const widths = columns.map((_, at) => Math.min(CELL_LETTERS[1], Math.max(CELL_LETTERS[0], ...shown.map(({ cells }) => cells[at + 1]?.text.length ?? 0))));
  function cell(row, letter, at) {
    const { text, fate, why } = row.cells[at + 1] ?? {};
    const set = (typed) => correct({ sheet: name, row: row.number, column: at + 1, text: typed ?? "" });
    return h("td", { class: fate, title: why ?? FATES[fate] },
      input(`${letter}${row.number}`, text, set, { on: "onchange", size: widths[at], "aria-description": why ?? FATES[fate] }));
  }
  return h("div.sheet", {}, h("table", {},
    name && h("caption", {}, name),
    h("thead", {}, h("tr", {}, h("td"), columns.map((letter) => h("th", { scope: "col" }, letter)), h("th.read", { scope: "col" }, "Read as"))),
    h("tbody", {}, shown.map((row) => h("tr", {}, h("th", { scope: "row" }, row.number), columns.map((letter, at) => cell(row, letter, at)), h("td.read", {}, row.readAs.join("; ")))))),
  rows.length > MOST_ROWS && h("p.help", {}, `The first ${MOST_ROWS} of its ${rows.length} rows are shown. All are read.`));
}

export function spreadsheet(project, { sheets = [], problem }) {
  let correcting = Promise.resolve();
  const correct = (change) => {
    const asking = () => send("POST", `${project.path}/brief/cell`, { file: project.kept.files.brief, change });
    correcting = correcting.catch(() => project.refresh()).then(() => project.after(asking));
  };
  const intoForm = async () => tellLeftOut(await project.after(() => send("POST", `${project.path}/brief/form`)));
  return h("section.card", {},
    h("header", {}, h("h2", {}, project.fileName("brief")),
      h("div.row", {}, button("Carry on in the form", intoForm, { class: "small", icon: "edit", disabled: Boolean(problem) }),
        button("Put it aside", () => project.set("files", { brief: null }), { class: "small bare" }))),
    h("ul.fates", {}, Object.entries(FATES).map(([fate, text]) => h("li", {}, h("i.dot", { class: fate }), text)),
      h("li.help", {}, "Type over a cell to correct it. Your own file is not changed.")),
    sheets.map((sheet) => grid(sheet, correct)));
}
