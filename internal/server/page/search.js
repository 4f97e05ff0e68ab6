// The search box, which analyses a form and finds lemmas.

import { post } from "./api.js";
import { byId, element, inputById, item, own, percent, small, warn } from "./dom.js";
import { HEADING } from "./table.js";

/** @typedef {import("./editor.js").Editor} Editor */

const MOST_LEMMAS = 6;

/**
 * @param {Editor} editor
 * @returns {void}
 */
export function setUpSearch(editor) {
  const box = inputById("search");
  const list = byId("readings");
  box.addEventListener("input", () => void search(editor).catch(warn));
  box.addEventListener("focus", () => void search(editor).catch(warn));
  box.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.key === "Enter") void search(editor).then(() => list.querySelector("button")?.click(), warn); // The list may be of earlier letters.
    if (event.key === "Escape") editor.go(undefined);
  });
  list.addEventListener("mousedown", (event) => event.preventDefault());
  box.parentElement?.addEventListener("focusout", ({ relatedTarget }) => {
    list.hidden ||= !(relatedTarget instanceof Node && box.parentElement?.contains(relatedTarget));
  });
}

/**
 * @param {Editor} editor
 * @returns {Promise<void>}
 */
async function search(editor) {
  const box = inputById("search");
  const list = byId("readings");
  const wanted = box.value.trim();
  /** @type {{readings: Reading[][]}} */
  const { readings } = wanted === "" ? { readings: [[]] } : await post("analyze", { words: [wanted] });
  if (wanted !== box.value.trim()) return;

  const items = readings[0].map(({ word, column, lemma, tags, attested, confidence }) =>
    item(() => editor.go({ word, column }), element("b", "", own(lemma)), own(tags), small(attested ? "attested" : `guessed, ${percent(confidence)}`)),
  );
  if (items.length === 0) items.push(element("li", "none", "No word has the form ", own(wanted), "."));
  /** @type {(text: string) => string} */
  const plain = (text) => text.normalize().toLowerCase();
  const words = [...editor.table.words.values()].filter(({ lemma, removed }) => !removed && plain(lemma).startsWith(plain(wanted))).slice(0, MOST_LEMMAS);
  items.push(...words.map(({ id, lemma }) => item(() => editor.go({ word: id, column: HEADING }), own(lemma), small("word"))));
  list.replaceChildren(...items);
  list.hidden = wanted === "" || document.activeElement !== box;
}
