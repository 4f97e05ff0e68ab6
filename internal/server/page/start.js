// Choosing a table, and seeing how it is read before anything is learnt from it.

import { post, send } from "./api.js";
import { askLines, byId, count, element, inputById, item, own, showPart, small, warn } from "./dom.js";

/** @type {File | undefined} Without one, the table is the one that the server was given. */
let file;
/** How the table in the preview was read. */
let reading = "";
/** @type {() => void} */
let onOpened = () => {};

const form = /** @type {HTMLFormElement} */ (byId("reading"));

/**
 * @param {() => void} opened Is called once the server has opened a table.
 * @returns {void}
 */
export function setUpStart(opened) {
  onOpened = opened;
  const chooser = inputById("file");
  byId("choose-file").addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    file = chooser.files?.[0];
    chooser.value = "";
    form.reset();
    if (file) void preview(file.name);
  });
  byId("choose-sample").addEventListener("click", () => open({ sample: true }));
  byId("choose-empty").addEventListener("click", async () => {
    const [name] = await askLines("Start an empty table", "Give it a name.", "Start");
    if (name) open({ empty: name });
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    void preview(byId("preview-name").textContent ?? "");
  });
  byId("begin").addEventListener("click", () => void send(`workbench/start?${reading}`, file ?? "").then(onOpened, warn));
  byId("not-this").addEventListener("click", () => {
    warn("");
    showPart("start");
  });
}

/**
 * @param {object} request
 * @returns {void}
 */
function open(request) {
  post("workbench/open", request).then(onOpened, warn);
}

/**
 * @param {string[]} folders
 * @returns {void}
 */
export function listRecent(folders) {
  byId("recent-part").hidden = folders.length === 0;
  byId("recent").replaceChildren(...folders.map((recent) => item(() => open({ recent }), own(recent))));
}

/** @returns {string} */
function query() {
  const query = new URLSearchParams(file ? { name: file.name } : {});
  for (const [name, value] of new FormData(form)) {
    const values = name === "skip" || name === "forms" ? String(value).split(",") : [String(value)];
    values.filter((text) => text.trim() !== "").forEach((text) => query.append(name, text.trim()));
  }
  return query.toString();
}

/**
 * @param {string} name
 * @returns {Promise<void>}
 */
export async function preview(name) {
  showPart("preview");
  warn("");
  byId("preview-name").textContent = name;
  byId("preview-counts").textContent = "Reading…";
  byId("preview-table").replaceChildren();
  byId("preview-notes").replaceChildren();
  inputById("begin").disabled = true;
  reading = query();
  try {
    /** @type {{view: View, words: number, notes: string[]}} */
    const { view, words, notes } = await (await send(`workbench/read?${reading}`, file ?? "")).json();
    byId("preview-counts").textContent =
      `${count(words, "word")} in ${count(view.columns.length, "column")}, with ${count(view.attested, "attested cell")} and ${count(view.gaps, "gap")} to guess.`;
    byId("preview-table").replaceChildren(drawTable(view));
    byId("preview-notes").replaceChildren(...notes.map((note) => element("li", "", note)));
    inputById("begin").disabled = false;
  } catch (error) {
    warn(error);
    byId("preview-counts").textContent = "It could not be read. Mend the file, or say below how to read it.";
    byId("preview-more").setAttribute("open", "");
  }
}

/**
 * Shows the first words, and under each heading what its column was taken for.
 * @param {View} view
 * @returns {HTMLElement}
 */
function drawTable({ columns, details, words }) {
  const shown = [...columns.keys()].slice(0, 40);
  /** @type {(text: string, role: string) => HTMLElement} */
  const heading = (text, role) => element("th", "", own(text), small(role));
  /** @type {(cell: Cell | undefined) => HTMLElement} */
  const form = (cell) => {
    const remark = { absent: " no such form", unread: " not a form", attested: "", gap: "", guessed: "" }[cell?.kind ?? "gap"];
    return element("td", "", own(cell?.variants?.join(" / ") ?? cell?.text ?? ""), small(remark));
  };
  const header = element("tr", "", heading("word", "lemmas"), ...details.map((name) => heading(name, "no forms")), ...shown.map((column) => heading(columns[column], "forms")));
  const rows = words.map((word) =>
    element(
      "tr",
      "",
      element("th", "", own(word.lemma)),
      ...details.map((name) => element("td", "detail", own(word.details?.[name] ?? ""))),
      ...shown.map((column) => form(word.cells.find((cell) => cell.column === column))),
    ),
  );
  return element("table", "", element("thead", "", header), element("tbody", "", ...rows));
}
