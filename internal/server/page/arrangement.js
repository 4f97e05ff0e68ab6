// Which words and columns the grid shows, and in what order. That is worked out when the user chooses, so that no
// row moves while it is being edited.

import { byId, inputById } from "./dom.js";

/** @typedef {import("./table.js").Table} Table */

/** @type {Record<string, number>} The confidence below which a word's cell keeps it in sight. */
const LIMITS = { open: 1, weak: 0.595, fair: 0.895 };

export class Arrangement {
  /** @type {number[]} */ #order = [];
  /** @type {Set<number>} */ #hiddenWords = new Set();
  /** @type {Set<number>} */ #hiddenColumns = new Set();
  /** @type {Set<number>} Rare columns that have been gone to. */ #revealed = new Set();

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
  }

  /** @returns {boolean} */
  get isFiltered() {
    return this.#hiddenWords.size > 0;
  }

  /** @returns {number[]} Words that have come since the last choice are at the end. */
  words() {
    const { words } = this.table;
    return [...new Set([...this.#order, ...words.keys()])].filter((id) => words.has(id) && !words.get(id)?.removed && !this.#hiddenWords.has(id));
  }

  /** @returns {number[]} */
  columns() {
    const { columns, view } = this.table;
    const rare = new Set(view.columns.filter(({ id, rare }) => rare && !this.#revealed.has(id)).map(({ id }) => id));
    return [...columns.keys()].filter((id) => columns.get(id) !== "" && !rare.has(id) && !this.#hiddenColumns.has(id));
  }

  /**
   * @param {Place} place
   * @returns {void}
   */
  reveal({ word, column }) {
    this.#hiddenWords.delete(word);
    this.#hiddenColumns.delete(column);
    this.#revealed.add(column);
  }

  /**
   * Counts a word's gaps and guesses, and finds the least confidence among them. A gap has none.
   * @param {Word} word
   * @returns {{open: number, least: number}}
   */
  #doubtOf({ cells, paradigm }) {
    const guesses = cells.filter(({ kind }) => kind === "guessed");
    const known = new Set(cells.filter(({ kind }) => kind !== "gap").map(({ column }) => column));
    const gaps = (this.table.view.paradigms[paradigm ?? ""] ?? []).filter((column) => !known.has(column)).length;
    return { open: guesses.length + gaps, least: Math.min(gaps > 0 ? 0 : 1, ...guesses.map(({ confidence }) => confidence ?? 0)) };
  }

  /**
   * @param {{part: string, filter: string, sort: string, column: number}} choice
   * @returns {void}
   */
  choose({ part, filter, sort, column }) {
    const { table } = this;
    const all = [...table.words.values()].map((word) => ({ word, ...this.#doubtOf(word) }));
    const isShown = (/** @type {typeof all[0]} */ { word, least }) => (!part || word.paradigm === part) && (!filter || least < LIMITS[filter]);
    this.#hiddenWords = new Set(all.filter((row) => !isShown(row)).map(({ word }) => word.id));
    const used = new Set([...(table.view.paradigms[part] ?? []), ...all.filter(({ word }) => word.paradigm === part).flatMap(({ word }) => word.cells.map((cell) => cell.column))]);
    this.#hiddenColumns = new Set(part ? [...table.columns.keys()].filter((id) => !used.has(id)) : []);
    this.#revealed = part ? used : new Set();

    const { compare } = new Intl.Collator();
    /** @type {(word: Word) => string} */
    const text = ({ id }) => (sort === "column" && column >= 0 ? (table.cell({ word: id, column })?.text ?? "") : table.name(id));
    if (sort === "gaps") all.sort((a, b) => b.open - a.open);
    else if (sort === "confidence") all.sort((a, b) => a.least - b.least);
    else if (sort) all.sort((a, b) => compare(text(a.word), text(b.word)));
    this.#order = all.map(({ word }) => word.id);
  }
}

/**
 * @param {import("./editor.js").Editor} editor
 * @returns {() => void} Brings the choice of parts of speech up to date.
 */
export function setUpArranging(editor) {
  const { grid, table } = editor;
  const [part, filter, sort] = ["part", "filter", "sort"].map(inputById);
  for (const choice of [part, filter, sort]) {
    choice.addEventListener("change", () => {
      grid.arrangement.choose({ part: part.value, filter: filter.value, sort: sort.value, column: grid.chosen.column });
      table.onChange();
      grid.choose({ word: grid.words[1] ?? grid.words[0], column: grid.chosen.column });
      editor.place();
    });
  }
  let offered = "";
  return () => {
    const { paradigms } = table.view;
    const names = Object.keys(paradigms).filter((name) => !name.startsWith("\n")).sort((a, b) => paradigms[b].length - paradigms[a].length);
    if (names.join() === offered) return;
    offered = names.join();
    byId("part").replaceChildren(new Option("Any part of speech", ""), ...names.map((name) => new Option(name, name, false, name === part.value)));
    part.hidden = names.length < 2;
  };
}
