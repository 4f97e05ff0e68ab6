// Joins the parts of the workbench to an open table.

import { send } from "./api.js";
import { setUpArranging } from "./arrangement.js";
import { CellPanel } from "./cell-panel.js";
import { setUpDescription } from "./description.js";
import { askLines, byId, count, element, inputById, item, own, percent, sentence, showPart, small, unwarn, warn } from "./dom.js";
import { offerDownloads } from "./downloads.js";
import { Editor } from "./editor.js";
import { Grid } from "./grid.js";
import { setUpSearch } from "./search.js";
import { HEADING } from "./table.js";
import { Tabs } from "./tabs.js";
import { setUpTexts } from "./texts.js";

/** @typedef {import("./table.js").Table} Table */

let isLeaving = false;

/**
 * Loads the page again. What is unsaved waits in the browser's storage.
 * @returns {void}
 */
export function leave() {
  isLeaving = true;
  location.reload();
}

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
  setUpDescription(table);
  const offerChoices = setUpArranging(editor);
  const refreshTexts = setUpTexts(table);
  byId("to-bench").addEventListener("click", () => {
    showPart("bench");
    editor.go(undefined);
  });
  grid.onChoice = () => panel.refresh();
  table.onChange = () => {
    grid.refresh();
    editor.place();
    panel.refresh();
    tabs.refresh();
    showStatus(grid);
    listRefused(editor);
    offerChoices();
    refreshTexts();
  };
  table.onChange();
  editor.go(undefined);
  addEventListener("beforeunload", (event) => {
    editor.finish(false);
    if (table.queue.unsaved.length > 0 && !(isLeaving && table.queue.isStored)) event.preventDefault();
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
    const lemmas = await askLines("Add words", "Write a lemma on each line, or a - for a word that has no citation form.", "Add");
    /** @type {(Place & Content)[]} */
    const words = lemmas.map((text) => ({ word: table.newWordID(), column: HEADING, ...(text === "-" ? { text: "", kind: "gap" } : { text }) }));
    table.change(words);
    editor.go(words[0] && { word: words[0].word, column: grid.columns[1] ?? HEADING });
  });
  byId("add-columns").addEventListener("click", async () => {
    const bundles = await askLines("Add columns", "Write each column's tags on a line, as V;PST;1;SG or 1sg.pst.", "Add");
    const columns = bundles.map((text) => ({ word: HEADING, column: table.newColumnID(text), text }));
    table.change(columns);
    editor.go(columns[0] && { word: grid.chosen.word, column: columns[0].column });
  });
  const chooser = inputById("text-file");
  byId("add-text").addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", async () => {
    for (const file of [...(chooser.files ?? [])]) {
      await send(`workbench/texts?${new URLSearchParams({ project: table.view.project, name: file.name })}`, file).catch(warn);
    }
    chooser.value = "";
  });
  byId("download").addEventListener("click", () => void offerDownloads(editor).catch(warn));
  byId("refused-close").addEventListener("click", () => table.queue.dismiss());
}

/**
 * Lists the edits that the server refused, until the user dismisses them.
 * @param {Editor} editor
 * @returns {void}
 */
function listRefused(editor) {
  const { refused } = editor.table.queue;
  const list = byId("refused-list");
  byId("refused").hidden = refused.length === 0;
  if (list.children.length === refused.length) return;
  byId("refused-count").textContent = `${count(refused.length, "edit")} could not be saved`;
  list.replaceChildren(
    ...refused.map(({ edit, name, heading, reason }) =>
      item(() => editor.go(edit), element("b", "", own(name)), small(own(heading)), element("q", "", own(edit.text)), small(sentence(reason))),
    ),
  );
}

let shownProblem = "";

/**
 * @param {Grid} grid
 * @returns {void}
 */
function showStatus({ table, words, columns, arrangement }) {
  const { view, queue } = table;
  document.title = `${view.name} · Flexion`;
  byId("title").textContent = view.name;
  const saved = byId("saved");
  const isFailing = queue.failure !== "" || queue.refused.length > 0;
  saved.textContent = queue.failure ? "Not saved" : queue.unsaved.length > 0 ? "Saving…" : isFailing ? "Not all saved" : "Saved";
  saved.classList.toggle("failing", isFailing);
  inputById("undo").disabled = !table.canUndo;
  byId("status").textContent = statusOf(view);
  const progress = /** @type {HTMLProgressElement} */ (byId("progress"));
  progress.hidden = !view.training;
  progress.value = view.progress;

  const hint = byId("hint");
  hint.hidden = words.length > 1 && columns.length > 1;
  hint.textContent = columns.length > 1 ? "Now add some words, with + Words." : "Begin with + Columns: one for each form that a word has.";
  if (arrangement.isFiltered) hint.textContent = words.length > 1 ? "" : "No word is of the kind that you chose.";

  let problem = "";
  if (view.problem) problem = `The model could not be updated. Your edits are safe, and the next one tries again. ${view.problem}`;
  if (queue.failure) problem = `Your last edits are not saved yet. This browser keeps them, and keeps trying. ${queue.failure}`;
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
  const texts = view.tokens > 0 ? `${count(view.tokens, "token")} of text · ` : "";
  const counts = `${texts}${view.attested.toLocaleString("en")} attested · ${view.guessed.toLocaleString("en")} guessed`;
  return view.guessed > 0 ? `${counts}, about ${percent(view.accuracy)} right` : counts;
}
