// Draws the part of the table that is in sight, and keeps the chosen cell.

import { Arrangement } from "./arrangement.js";
import { byId, element, own, percent, small } from "./dom.js";
import { HEADING } from "./table.js";

/** @typedef {import("./table.js").Table} Table */

const ROW = 34; // pixels, as in grid.css
const SPARE_ROWS = 4; // drawn beyond the edges

/**
 * @param {number} confidence
 * @returns {string}
 */
const shade = (confidence) => (confidence >= 0.895 ? "sure" : confidence >= 0.595 ? "fair" : "weak"); // as it is rounded

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 * @returns {number}
 */
const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

export class Grid {
  #port = byId("grid");
  #rows = byId("rows");
  #canvas = byId("canvas");
  #head = byId("head");
  #ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
  /** @type {Map<number, {row: HTMLElement, word?: Word, look: string}>} The rows that are drawn, by word. */ #drawn = new Map();
  /** @type {Map<number, number>} By column. They only grow, so that cells stay under the pointer. */ #widths = new Map();
  /** @type {number[]} Where each of the columns below begins, and then where the last one ends. */ #edges = [];
  /** @type {Set<string>} */ #suspects = new Set();
  /** @type {{words: Set<number>, columns: Set<number>}} */ #selected = { words: new Set(), columns: new Set() };
  #scheduled = false;

  /** @type {number[]} The words that are shown, after the heading. */ words = [];
  /** @type {number[]} */ columns = [];
  /** @type {Place} */ chosen = { word: NaN, column: NaN };
  /** @type {Place} The corner of the selection that is opposite the chosen cell. */ anchor = this.chosen;
  /** @type {() => void} */ onChoice = () => {};

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
    this.arrangement = new Arrangement(table);
    this.#port.addEventListener("scroll", () => this.#schedule(), { passive: true });
    new ResizeObserver(() => this.#schedule()).observe(this.#port);
  }

  /**
   * Takes in the table's changes.
   * @returns {void}
   */
  refresh() {
    const { view } = this.table;
    const row = this.words.indexOf(this.chosen.word);
    const at = this.columns.indexOf(this.chosen.column);
    this.words = [HEADING, ...this.arrangement.words()];
    this.columns = [HEADING, ...this.arrangement.columns()];
    this.#suspects = new Set([...view.typos, ...view.conflicts].map(({ word, column }) => `${word} ${column}`));
    this.#measure();
    this.#canvas.style.width = `${this.#edges.at(-1)}px`;
    this.#canvas.style.height = `${ROW * this.words.length}px`;
    this.#rows.ariaRowCount = String(this.words.length);
    this.#rows.ariaColCount = String(this.columns.length);

    /** @type {(shown: number[], id: number, was: number) => number} */
    const nearest = (shown, id, was) => (shown.includes(id) ? id : shown[Math.min(Math.max(was, 1), shown.length - 1)]);
    const wasRange = this.isRange;
    this.chosen = { word: nearest(this.words, this.chosen.word, row), column: nearest(this.columns, this.chosen.column, at) };
    if (!wasRange || !this.words.includes(this.anchor.word) || !this.columns.includes(this.anchor.column)) this.anchor = this.chosen;
    this.#schedule();
  }

  /** @returns {boolean} Whether more than one cell is selected. */
  get isRange() {
    return !Object.is(this.anchor.word, this.chosen.word) || !Object.is(this.anchor.column, this.chosen.column);
  }

  /** @returns {{words: number[], columns: number[]}} Those of the selection. */
  get selection() {
    /** @type {(shown: number[], a: number, b: number) => number[]} */
    const between = (shown, a, b) => shown.slice(Math.min(shown.indexOf(a), shown.indexOf(b)), Math.max(shown.indexOf(a), shown.indexOf(b)) + 1);
    return { words: between(this.words, this.anchor.word, this.chosen.word), columns: between(this.columns, this.anchor.column, this.chosen.column) };
  }

  /** @returns {Place[]} The selected cells of forms. A heading by itself stands for its row or its column. */
  get cells() {
    let { words, columns } = this.selection;
    if (!this.isRange && this.chosen.word === HEADING) words = this.words;
    if (!this.isRange && this.chosen.column === HEADING) columns = this.columns;
    const ofForms = columns.filter((column) => column !== HEADING);
    return words.flatMap((word) => (word === HEADING ? [] : ofForms.map((column) => ({ word, column }))));
  }

  /**
   * Widens the selection to all the rows, all the columns, or both.
   * @param {boolean} down
   * @param {boolean} across
   * @returns {void}
   */
  widen(down, across) {
    if (this.words.length < 2 || this.columns.length < 2) return;
    const { chosen, anchor, words, columns } = this;
    this.chosen = { word: down ? words[1] : chosen.word, column: across ? columns[1] : chosen.column };
    this.anchor = { word: down ? words[words.length - 1] : anchor.word, column: across ? columns[columns.length - 1] : anchor.column };
    this.#schedule();
    this.onChoice();
  }

  /**
   * Fits each column to its heading, and to the longest text among the first words.
   * @returns {void}
   */
  #measure() {
    const sample = this.words.slice(1, 61);
    this.#ruler.font = `15px ${getComputedStyle(this.#port).fontFamily}`;
    this.#edges = [0];
    for (const column of this.columns) {
      const texts = sample.map((word) => (column === HEADING ? `${this.table.name(word)} ${this.#gloss(word)}` : (this.table.cell({ word, column })?.text ?? "")));
      const longest = texts.reduce((a, b) => (b.length > a.length ? b : a), "");
      const heading = 0.88 * this.#ruler.measureText(this.table.columns.get(column) ?? "").width + 20;
      const needed = clamp(Math.max(this.#ruler.measureText(longest).width + 56, heading), 120, column === HEADING ? Math.min(240, 0.35 * innerWidth) : Math.min(300, 0.6 * innerWidth));
      const width = Math.max(this.#widths.get(column) ?? 0, Math.ceil(needed / 8) * 8);
      this.#widths.set(column, width);
      this.#edges.push(this.#edges[this.#edges.length - 1] + width);
    }
  }

  /**
   * @param {number} word
   * @returns {string}
   */
  #gloss(word) {
    return this.table.detail(word, "gloss");
  }

  /**
   * Returns the place that is some rows and columns from the chosen one, within the table.
   * @param {number} down
   * @param {number} across
   * @returns {Place}
   */
  step(down, across) {
    /** @type {(shown: number[], from: number, by: number) => number} */
    const move = (shown, from, by) => shown[clamp(shown.indexOf(from) + by, 0, shown.length - 1)];
    return { word: move(this.words, this.chosen.word, down), column: move(this.columns, this.chosen.column, across) };
  }

  /** @returns {number} */
  get rowsInSight() {
    return Math.max(1, Math.floor(this.#port.clientHeight / ROW) - 1);
  }

  /**
   * Returns where a place is drawn on the canvas. Headings stay at the edges of what is in sight.
   * @param {Place} place
   * @returns {{left: number, top: number, width: number}}
   */
  box({ word, column }) {
    const at = this.columns.indexOf(column);
    return {
      left: column === HEADING ? this.#port.scrollLeft : this.#edges[at],
      top: word === HEADING ? this.#port.scrollTop : ROW * this.words.indexOf(word),
      width: this.#edges[at + 1] - this.#edges[at],
    };
  }

  /**
   * Chooses a place, and brings it into sight.
   * @param {Place} place
   * @param {boolean} [extend] Select all from the anchor to there.
   * @returns {void}
   */
  choose({ word, column }, extend = false) {
    if (!this.words.includes(word) || !this.columns.includes(column)) {
      this.arrangement.reveal({ word, column });
      this.refresh();
    }
    if (!this.words.includes(word) || !this.columns.includes(column)) return;
    this.chosen = { word, column };
    if (!extend) this.anchor = this.chosen;
    const port = this.#port;
    const { left, top, width } = this.box(this.chosen);
    if (column !== HEADING) port.scrollLeft = Math.min(Math.max(port.scrollLeft, left + width - port.clientWidth), left - this.#edges[1]);
    if (word !== HEADING) port.scrollTop = Math.min(Math.max(port.scrollTop, top + ROW - port.clientHeight), top - ROW);
    this.#schedule();
    this.onChoice();
  }

  /**
   * @param {EventTarget | null} target
   * @returns {Place | undefined}
   */
  placeOf(target) {
    const cell = target instanceof Element ? target.closest("[data-column]") : null;
    return cell instanceof HTMLElement ? { word: Number(cell.dataset.word), column: Number(cell.dataset.column) } : undefined;
  }

  /** @returns {void} */
  #schedule() {
    if (this.#scheduled) return;
    this.#scheduled = true;
    requestAnimationFrame(() => {
      this.#scheduled = false;
      this.#draw();
    });
  }

  /** @returns {void} */
  #draw() {
    const { scrollTop, scrollLeft, clientHeight, clientWidth } = this.#port;
    const inSight = [...this.columns.keys()].filter((at) => at === 0 || (this.#edges[at + 1] > scrollLeft && this.#edges[at] < scrollLeft + clientWidth + 100));
    const first = Math.max(1, Math.floor(scrollTop / ROW) - SPARE_ROWS);
    const shown = this.words.slice(first, Math.ceil((scrollTop + clientHeight) / ROW) + SPARE_ROWS);
    const layout = inSight.map((at) => `${this.columns[at]}:${this.#edges[at + 1]}`).join();

    const range = this.isRange ? this.selection : { words: [], columns: [] };
    this.#selected = { words: new Set(range.words), columns: new Set(range.columns) };
    const across = inSight.map((at) => this.#selected.columns.has(this.columns[at])).join();

    this.#head.replaceChildren(...inSight.map((at) => this.#cell(HEADING, at)));
    for (const [number, { row }] of this.#drawn) {
      if (shown.includes(number)) continue;
      row.remove();
      this.#drawn.delete(number);
    }
    shown.forEach((number, i) => {
      const word = this.table.words.get(number);
      const suspect = inSight.filter((at) => this.#suspects.has(`${number} ${this.columns[at]}`));
      const kinds = inSight.map((at) => this.table.cell({ word: number, column: this.columns[at] })?.kind);
      const look = `${first + i} ${layout} ${suspect} ${kinds} ${number === this.chosen.word && this.chosen.column} ${this.#selected.words.has(number) && across}`;
      const old = this.#drawn.get(number);
      if (old && old.word === word && old.look === look) return;
      const row = old?.row ?? this.#rows.appendChild(element("div", "row"));
      row.role = "row";
      row.ariaRowIndex = String(first + i + 1);
      row.style.top = `${ROW * (first + i)}px`;
      row.replaceChildren(...inSight.map((at) => this.#cell(number, at)));
      this.#drawn.set(number, { row, word, look });
    });
  }

  /**
   * @param {number} word
   * @param {number} at The column's place among those that are shown.
   * @returns {HTMLElement}
   */
  #cell(word, at) {
    const column = this.columns[at];
    const drawn = word === HEADING || column === HEADING ? this.#heading(word, column) : this.#form(word, column);
    drawn.classList.toggle("chosen", word === this.chosen.word && column === this.chosen.column);
    drawn.ariaSelected = String(this.#selected.words.has(word) && this.#selected.columns.has(column));
    drawn.ariaColIndex = String(at + 1);
    drawn.dataset.word = String(word);
    drawn.dataset.column = String(column);
    drawn.style.left = `${this.#edges[at]}px`;
    drawn.style.width = `${this.#edges[at + 1] - this.#edges[at]}px`;
    return drawn;
  }

  /**
   * @param {number} word
   * @param {number} column
   * @returns {HTMLElement}
   */
  #heading(word, column) {
    const drawn = element("div", column === HEADING ? "cell lemma" : "cell");
    if (word === HEADING) {
      drawn.title = this.table.columns.get(column) ?? "word";
      drawn.role = "columnheader";
      drawn.append(own(drawn.title));
      drawn.classList.toggle("in-line", column === this.chosen.column);
      return drawn;
    }
    drawn.role = "rowheader";
    drawn.append(own(this.table.name(word) || "(no form yet)"), own(this.#gloss(word)));
    drawn.classList.toggle("in-line", word === this.chosen.word);
    drawn.classList.toggle("unsaved", Boolean(this.table.words.get(word)?.unsaved));
    return drawn;
  }

  /**
   * @param {number} word
   * @param {number} column
   * @returns {HTMLElement}
   */
  #form(word, column) {
    const cell = this.table.cell({ word, column });
    const drawn = element("div", `cell ${cell?.kind ?? "outside"}`, own(cell?.text ?? ""));
    drawn.role = "gridcell";
    if (cell?.kind === "guessed") {
      drawn.classList.add(shade(cell.confidence ?? 0));
      drawn.classList.toggle("seen", Boolean(cell.seen));
      drawn.append(small(percent(cell.confidence ?? 0)));
    }
    drawn.classList.toggle("unsaved", Boolean(cell?.unsaved));
    drawn.classList.toggle("suspect", this.#suspects.has(`${word} ${column}`));
    return drawn;
  }
}
