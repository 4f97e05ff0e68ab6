// Seeing how a file is read, and correcting that, before anything is learnt from it.

import { Refusal, send } from "./api.js";
import { byId, count, element, inputById, own, sentence, showPart, small, warn } from "./dom.js";

/** @type {File | undefined} Without one, the file is the one that the server was given. */
let file;
/** Whether the file is for the project that is open, whatever its name. */
let isForOpen = false;
/** @type {Preview["options"]} What the user or the project has said of it. */
let options = {};
/** @type {{query: string, content: BodyInit}} The reading that is on the screen. */
let shown = { query: "", content: "" };
let asked = 0;

const form = /** @type {HTMLFormElement} */ (byId("reading"));

/**
 * @param {() => void} opened Is called once the server has opened a table.
 * @returns {void}
 */
export function setUpReading(opened) {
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
    if (file) void preview(file.name);
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
    const { sheet, literal, skip_bad } = Object.fromEntries(new FormData(form));
    const roles = sheet === (options.sheet ?? "") ? options.roles : undefined;
    options = { ...options, sheet: String(sheet), literal: Boolean(literal), skip_bad: Boolean(skip_bad), roles };
    void read(true);
  });
  byId("begin").addEventListener("click", () => void send(`workbench/start?${shown.query}`, shown.content).then(opened, warn));
  byId("not-this").addEventListener("click", () => {
    warn("");
    showPart("start");
  });
}

/**
 * Shows a file as its project remembers it.
 * @param {string} name
 * @returns {Promise<void>}
 */
export function preview(name) {
  showPart("preview");
  form.reset();
  options = {};
  byId("preview-name").textContent = name;
  byId("preview-counts").textContent = "Reading…";
  for (const part of ["fields", "table", "notes", "merge"]) byId(`preview-${part}`).replaceChildren();
  return read(false);
}

/**
 * @param {boolean} exact Read as the options say, and not as the project remembers.
 * @returns {string}
 */
function queryFor(exact) {
  const query = new URLSearchParams(file ? { name: file.name } : {});
  if (isForOpen) query.set("here", "");
  if (!exact) return query.toString();
  query.set("exact", "");
  const { roles, ...others } = options;
  for (const [name, value] of Object.entries(others)) {
    [value].flat().forEach((text) => text && query.append(name, String(text)));
  }
  Object.entries(roles ?? {}).forEach(([name, role]) => query.append("role", `${name}=${role}`));
  return query.toString();
}

/**
 * @param {boolean} exact
 * @returns {Promise<void>}
 */
async function read(exact) {
  const own = ++asked;
  const query = queryFor(exact);
  inputById("begin").disabled = true;
  try {
    // A browser lets go of a file once it has been saved again.
    const content = (await file?.arrayBuffer().catch(() => Promise.reject(new Error(`${file?.name} has changed since you chose it. Choose it again.`)))) ?? "";
    /** @type {Preview} */
    const answer = await (await send(`workbench/read?${query}`, content)).json();
    if (own !== asked) return;
    shown = { query, content };
    if (!exact) showOptions(answer.options);
    showAnswer(answer);
  } catch (error) {
    if (own !== asked) return;
    warn(error);
    byId("preview-counts").textContent = "It could not be read. Mend the file, or say here what its columns hold.";
    for (const part of ["table", "notes", "merge"]) byId(`preview-${part}`).replaceChildren();
    if (error instanceof Refusal && error.answer.fields) showFields(error.answer);
  }
}

/**
 * @param {Preview["options"]} remembered
 * @returns {void}
 */
function showOptions(remembered) {
  options = remembered;
  for (const input of form.querySelectorAll("input")) {
    const value = options[/** @type {"sheet" | "literal" | "skip_bad"} */ (input.name)];
    if (input.type === "checkbox") input.checked = value === true;
    else input.value = String(value ?? "");
  }
}

/**
 * @param {Preview} answer
 * @returns {void}
 */
function showAnswer(answer) {
  const { view, words, notes } = answer;
  const columns = view.columns.filter(({ rare }) => !rare);
  warn("");
  showFields(answer);
  byId("preview-merge").replaceChildren(...describeMerge(answer));
  byId("begin").textContent = answer.into ? "Yes, merge it" : "Yes, start guessing";
  byId("preview-counts").textContent =
    `${count(words, "word")} in ${count(columns.length, "column")}, with ${count(view.attested, "attested cell")} and ${count(view.gaps, "gap")} to guess.`;
  byId("preview-table").replaceChildren(element("h3", "", "The first words"), drawWords({ ...view, columns }));
  byId("preview-notes").replaceChildren(...(notes ?? []).map((note) => element("li", "", sentence(note))));
  inputById("begin").disabled = false;
}

/**
 * Shows the file's own columns, each with a choice of what it holds.
 * @param {Fields} answer
 * @returns {void}
 */
function showFields({ fields, roles }) {
  const all = fields ?? [];
  const focused = [...byId("preview-fields").querySelectorAll("select")].findIndex((select) => select === document.activeElement);
  const choices = all.map(({ name, role }) => {
    const select = element("select", "", ...(role ? [] : [new Option("choose…", "")]), ...(roles ?? []).map((role) => new Option(role, role)));
    select.value = role;
    select.ariaLabel = `What ${name} holds`;
    select.addEventListener("change", () => give(all, name, select.value));
    return select;
  });
  const header = element("tr", "", ...all.map(({ name }, i) => element("th", "", element("label", "", own(name), choices[i]))));
  const rows = [0, 1, 2, 3].map((row) => element("tr", "", ...all.map(({ samples }) => element("td", "", own(samples?.[row] ?? "")))));
  byId("preview-fields").replaceChildren(...(all.length > 0 ? [element("table", "", element("thead", "", header), element("tbody", "", ...rows))] : []));
  choices[focused]?.focus();
}

/**
 * Gives a column a role. One that held the lemmas before takes the column's old role.
 * @param {NonNullable<Fields["fields"]>} fields
 * @param {string} name
 * @param {string} role
 * @returns {void}
 */
function give(fields, name, role) {
  const isNumbered = fields.every((field) => /^column \d+$/.test(field.name)); // Then no heading can say what the others hold.
  const roles = new Map([...fields.filter((field) => isNumbered && field.role).map((field) => /** @type {const} */ ([field.name, field.role])), ...Object.entries(options.roles ?? {})]);
  const lemmas = fields.find((field) => field.role === "lemma");
  if (role === "lemma" && lemmas) roles.set(lemmas.name, fields.find((field) => field.name === name)?.role || "note");
  options = { ...options, columns: undefined, roles: Object.fromEntries(roles.set(name, role)) };
  void read(true);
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
 * @param {View} view
 * @returns {HTMLElement}
 */
function drawWords({ columns, details, words }) {
  const filled = columns.filter(({ id }) => columns.length <= 40 || words.some((word) => word.cells.some((cell) => cell.column === id))).slice(0, 40);
  /** @type {(cell: Cell | undefined) => HTMLElement} */
  const form = (cell) => {
    const remark = { absent: " no such form", unread: " not a form", attested: "", gap: "", guessed: "" }[cell?.kind ?? "gap"];
    return element("td", "", own(cell?.variants?.join(" / ") ?? cell?.text ?? ""), small(remark));
  };
  const header = element("tr", "", ...["word", ...details.map(({ name }) => name), ...filled.map(({ tags }) => tags)].map((name) => element("th", "", own(name))));
  const rows = words.map((word) =>
    element(
      "tr",
      "",
      element("th", "", own(word.lemma || "–")),
      ...details.map(({ name }) => element("td", "detail", own(word.details?.[name] ?? ""))),
      ...filled.map(({ id }) => form(word.cells.find((cell) => cell.column === id))),
    ),
  );
  return element("table", "", element("thead", "", header), element("tbody", "", ...rows));
}
