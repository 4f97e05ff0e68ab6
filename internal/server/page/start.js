// Choosing a table, and seeing how it is read before anything is learnt from it.

import { post, send } from "./api.js";
import { askLines, byId, count, element, inputById, item, own, showPart, small, warn } from "./dom.js";

/** @type {File | undefined} Without one, the table is the one that the server was given. */
let file;
/** How the table in the preview was read. */
let reading = "";
/** Whether the file is for the project that is open, whatever its name. */
let isForOpen = false;
/** @type {() => void} */
let onOpened = () => {};

const ROLES = { gloss: "glosses", pos: "parts of speech", property: "a property", id: "IDs", note: "notes" };

const form = /** @type {HTMLFormElement} */ (byId("reading"));

/**
 * @param {() => void} opened Is called once the server has opened a table.
 * @returns {void}
 */
export function setUpStart(opened) {
  onOpened = opened;
  const chooser = inputById("file");
  for (const id of ["choose-file", "merge-file"]) {
    byId(id).addEventListener("click", () => {
      isForOpen = id === "merge-file";
      chooser.click();
    });
  }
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
    void preview(byId("preview-name").textContent ?? "", true);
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
 * @param {Recent[]} recent
 * @returns {void}
 */
export function showStart(recent) {
  showPart("start");
  byId("recent-part").hidden = recent.length === 0;
  const items = recent.map(({ folder, name, changed, words, edits }) => {
    const date = new Date(changed).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
    return item(() => open({ recent: folder }), element("b", "", own(name)), small(own(folder)), small(`${count(words, "word")} · ${count(edits, "change")} · ${date}`));
  });
  byId("recent").replaceChildren(...items);
}

/**
 * @param {boolean} exact Read as the form says, and not as the project remembers.
 * @returns {string}
 */
function query(exact) {
  const query = new URLSearchParams(file ? { name: file.name } : {});
  if (isForOpen) query.set("here", "");
  if (!exact) return query.toString();
  query.set("exact", "");
  for (const [name, value] of new FormData(form)) {
    const values = name === "skip" || name === "forms" ? String(value).split(",") : [String(value)];
    values.filter((text) => text.trim() !== "").forEach((text) => query.append(name, text.trim()));
  }
  return query.toString();
}

/**
 * @param {string} name
 * @param {boolean} [exact]
 * @returns {Promise<void>}
 */
export async function preview(name, exact = false) {
  showPart("preview");
  warn("");
  byId("preview-name").textContent = name;
  byId("preview-counts").textContent = "Reading…";
  byId("preview-table").replaceChildren();
  byId("preview-notes").replaceChildren();
  inputById("begin").disabled = true;
  byId("preview-merge").replaceChildren();
  reading = query(exact);
  try {
    /** @type {Preview} */
    const answer = await (await send(`workbench/read?${reading}`, file ?? "")).json();
    const { view, words, notes } = answer;
    showOptions(answer.options);
    byId("preview-merge").replaceChildren(...describeMerge(answer));
    byId("begin").textContent = answer.into ? "Yes, merge it" : "Yes, start guessing";
    byId("preview-counts").textContent =
      `${count(words, "word")} in ${count(view.columns.length, "column")}, with ${count(view.attested, "attested cell")} and ${count(view.gaps, "gap")} to guess.`;
    byId("preview-table").replaceChildren(drawTable(view));
    byId("preview-notes").replaceChildren(...(notes ?? []).map((note) => element("li", "", note)));
    inputById("begin").disabled = false;
  } catch (error) {
    warn(error);
    byId("preview-counts").textContent = "It could not be read. Mend the file, or say below how to read it.";
    byId("preview-more").setAttribute("open", "");
  }
}

/**
 * @param {Preview["options"]} options
 * @returns {void}
 */
function showOptions(options) {
  for (const input of form.querySelectorAll("input")) {
    const value = options[input.name];
    if (input.type === "checkbox") input.checked = value === true;
    else input.value = [value ?? []].flat().join(", ");
  }
}

/**
 * Says what a file would change in its project.
 * @param {Preview} preview
 * @returns {HTMLElement[]}
 */
function describeMerge({ into, added, changed, removed, headings, conflicts }) {
  if (!into) return [];
  const mostNames = 30;
  const kinds = { "Words added": added, "Words changed": changed, "Words removed": removed, "Columns that differ": headings, "Left for you to settle, under Check": conflicts };
  const items = Object.entries(kinds).flatMap(([label, names]) => {
    if (!names?.length) return [];
    const shown = names.slice(0, mostNames).flatMap((name, i) => [i > 0 ? "; " : "", own(name)]);
    return [element("li", "", element("b", "", `${label} (${names.length}): `), ...shown, names.length > mostNames ? " …" : "")];
  });
  const heading = element("h3", "", items.length > 0 ? "It is merged into " : "It changes nothing in ", own(into), ", whose edits are kept");
  return [heading, element("ul", "", ...items)];
}

/**
 * Shows the first words, and under each heading what its column was taken for.
 * @param {View} view
 * @returns {HTMLElement}
 */
function drawTable({ columns, details, words }) {
  const shown = columns.slice(0, 40);
  /** @type {(text: string, role: string) => HTMLElement} */
  const heading = (text, role) => element("th", "", own(text), small(role));
  /** @type {(cell: Cell | undefined) => HTMLElement} */
  const form = (cell) => {
    const remark = { absent: " no such form", unread: " not a form", attested: "", gap: "", guessed: "" }[cell?.kind ?? "gap"];
    return element("td", "", own(cell?.variants?.join(" / ") ?? cell?.text ?? ""), small(remark));
  };
  const header = element("tr", "", heading("word", "lemmas"), ...details.map(({ name, role }) => heading(name, ROLES[role])), ...shown.map(({ tags }) => heading(tags, "forms")));
  const rows = words.map((word) =>
    element(
      "tr",
      "",
      element("th", "", own(word.lemma)),
      ...details.map(({ name }) => element("td", "detail", own(word.details?.[name] ?? ""))),
      ...shown.map(({ id }) => form(word.cells.find((cell) => cell.column === id))),
    ),
  );
  return element("table", "", element("thead", "", header), element("tbody", "", ...rows));
}
