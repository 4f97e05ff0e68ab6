// Joins the parts of the workbench to an open table.

import { download } from "./api.js";
import { CellPanel } from "./cell-panel.js";
import { answerOf, askLines, byId, count, inputById, percent, showPart, unwarn, warn } from "./dom.js";
import { Editor } from "./editor.js";
import { Grid } from "./grid.js";
import { setUpSearch } from "./search.js";
import { HEADING } from "./table.js";
import { Tabs } from "./tabs.js";

/** @typedef {import("./table.js").Table} Table */

/**
 * @param {Table} table
 * @returns {void}
 */
export function showBench(table) {
  showPart("bench");
  const grid = new Grid(table);
  const editor = new Editor(grid);
  const panel = new CellPanel(editor);
  const tabs = new Tabs(editor);
  setUpSearch(editor);
  setUpButtons(editor);
  grid.onChoice = () => panel.refresh();
  table.onChange = () => {
    grid.refresh();
    editor.place();
    panel.refresh();
    tabs.refresh();
    showStatus(grid);
  };
  table.onChange();
  editor.go(undefined);
  addEventListener("beforeunload", (event) => {
    editor.finish(false);
    if (table.unsaved > 0) event.preventDefault();
  });
}

/**
 * @param {Editor} editor
 * @returns {void}
 */
function setUpButtons(editor) {
  const { table, grid } = editor;
  byId("undo").addEventListener("click", () => editor.go(table.undo()));
  byId("add-words").addEventListener("click", async () => {
    const lemmas = await askLines("Add words", "Write a lemma on each line.", "Add");
    const first = table.words.length;
    table.change(lemmas.map((text, i) => ({ word: first + i, column: HEADING, text })));
    editor.go({ word: first, column: grid.columns[1] ?? HEADING });
  });
  byId("add-columns").addEventListener("click", async () => {
    const bundles = await askLines("Add columns", "Write each column's tags on a line, as V;PST;1;SG or 1sg.pst.", "Add");
    const first = table.columns.length;
    table.change(bundles.map((text, i) => ({ word: HEADING, column: first + i, text })));
    editor.go({ word: grid.chosen.word, column: first });
  });
  byId("download").addEventListener("click", async () => {
    const format = await answerOf("downloads");
    if (format !== "") await download(format, inputById("least").value).catch(warn);
  });
}

let shownProblem = "";

/**
 * @param {Grid} grid
 * @returns {void}
 */
function showStatus({ table, words, columns }) {
  const { view } = table;
  document.title = `${view.name} · Flexion`;
  byId("title").textContent = view.name;
  const saved = byId("saved");
  saved.textContent = table.failure ? "Not saved" : table.unsaved > 0 ? "Saving…" : "Saved";
  saved.title = `Edits are kept in ${table.folder}`;
  saved.classList.toggle("failing", table.failure !== "");
  inputById("undo").disabled = !table.canUndo;
  byId("status").textContent = statusOf(view);
  const progress = /** @type {HTMLProgressElement} */ (byId("progress"));
  progress.hidden = !view.training;
  progress.value = view.progress;

  const hint = byId("hint");
  hint.hidden = words.length > 1 && columns.length > 1;
  hint.textContent = columns.length > 1 ? "Now add some words, with + Words." : "Begin with + Columns: one for each form that a word has.";

  const problem = view.problem ? `The model could not be updated. Your edits are safe, and the next one tries again. ${view.problem}` : "";
  if (problem !== shownProblem) {
    unwarn(shownProblem);
    if (problem) warn(problem);
  }
  shownProblem = problem;
}

/**
 * @param {View} view
 * @returns {string}
 */
function statusOf(view) {
  const fewWords = 10;
  if (view.training) return view.has_model ? "Learning from your edits" : "Learning; you can type meanwhile";
  if (!view.has_model) return view.attested < 2 ? "Type a few forms, and guessing begins" : "About to learn";
  if (view.stale > fewWords) return `Guessing: ${count(view.stale, "word")} to go`;
  const counts = `${view.attested.toLocaleString("en")} attested · ${view.guessed.toLocaleString("en")} guessed`;
  return view.guessed > 0 ? `${counts}, about ${percent(view.accuracy / 100)} right` : counts;
}
