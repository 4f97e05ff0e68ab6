// The search box, which finds forms, lemmas and glosses among the page's own words.

import { byId, element, inputById, item, own, percent, small } from "./dom.js";
import { HEADING } from "./table.js";

/** @typedef {import("./editor.js").Editor} Editor */

const MOST_FOUND = 30;

/**
 * Drops letter case, accents and points, and makes all apostrophes one.
 * @param {string} text
 * @returns {string}
 */
const plain = (text) => text.toLowerCase().normalize("NFD").replace(/\p{Mn}/gu, "").replace(/[’ʼ‘]/g, "'").replaceAll("ı", "i");

/** @type {WeakMap<Word, string>} Each word's forms, so that few words need a closer look. */
const allForms = new WeakMap();

/**
 * @param {Editor} editor
 * @returns {void}
 */
export function setUpSearch(editor) {
  const box = inputById("search");
  const list = byId("readings");
  const whole = /** @type {HTMLElement} */ (box.parentElement);
  box.addEventListener("input", () => search(editor));
  box.addEventListener("focus", () => search(editor));
  whole.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    /** @type {HTMLElement[]} */
    const stops = [box, ...list.querySelectorAll("button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) stops[stops.findIndex((stop) => stop === event.target) + step]?.focus();
    else if (event.key === "Enter" && event.target === box) stops[1]?.click();
    else if (event.key === "Escape") editor.go(undefined);
    else return;
    event.preventDefault();
  });
  list.addEventListener("mousedown", (event) => event.preventDefault());
  whole.addEventListener("focusout", ({ relatedTarget }) => {
    list.hidden ||= !(relatedTarget instanceof Node && whole.contains(relatedTarget));
  });
}

/**
 * Returns the places that have some text, with a rank for each: forms as they were typed come first, and glosses last.
 * @param {import("./table.js").Table} table
 * @param {string} typed
 * @returns {(Place & {rank: number})[]}
 */
function find(table, typed) {
  const wanted = plain(typed);
  const found = [];
  for (const word of table.words.values()) {
    if (word.removed) continue;
    if (!allForms.has(word)) allForms.set(word, plain(word.cells.map(({ text }) => text).join("\n")));
    for (const { column, text, variants, kind } of allForms.get(word)?.includes(wanted) ? word.cells : []) {
      const form = (variants ?? [text ?? ""]).find((form) => plain(form) === wanted);
      if (form !== undefined) found.push({ word: word.id, column, rank: (form.normalize() === typed.normalize() ? 0 : 2) + (kind === "attested" ? 0 : 1) });
    }
    const lemmas = [word.lemma, ...table.detail(word.id, "variant").split(" | ")].map(plain);
    if (lemmas.some((lemma) => lemma.startsWith(wanted))) found.push({ word: word.id, column: HEADING, rank: lemmas.includes(wanted) ? 1.5 : 4 });
    else if (` ${plain(table.detail(word.id, "gloss"))}`.includes(` ${wanted}`)) found.push({ word: word.id, column: HEADING, rank: 5 });
  }
  return found.sort((a, b) => a.rank - b.rank).slice(0, MOST_FOUND);
}

/**
 * @param {Editor} editor
 * @returns {void}
 */
function search(editor) {
  const { table } = editor;
  const typed = inputById("search").value.trim();
  const items = (plain(typed) === "" ? [] : find(table, typed)).map(({ word, column }) => {
    const cell = table.cell({ word, column });
    const meaning = [table.detail(word, "pos"), table.detail(word, "gloss") || `row ${editor.grid.words.indexOf(word)}`].filter(Boolean);
    const state = cell?.kind === "guessed" ? `guessed, ${percent(cell.confidence ?? 0)}` : (cell?.kind ?? "word");
    const where = cell ? [own(cell.text ?? ""), small(own(table.heading({ word, column })))] : [];
    return item(() => editor.go({ word, column }), element("b", "", own(table.name(word))), ...meaning.map((text) => small(own(text))), ...where, small(state));
  });
  if (items.length === 0) items.push(element("li", "none", "No word has the form or the gloss ", own(typed), "."));
  byId("readings").replaceChildren(...items);
  byId("readings").hidden = typed === "";
}
