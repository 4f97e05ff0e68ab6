// Typing in the grid, as in a spreadsheet.

import { copy, paste } from "./blocks.js";
import { byId, inputById, percent, warn } from "./dom.js";
import { HEADING } from "./table.js";

/** @typedef {import("./grid.js").Grid} Grid */

/** What the keys do, as the page lists it. */
export const KEYS = [
  ["Arrows, Tab", "Move"],
  ["Shift+arrows", "Select cells; so does the mouse"],
  ["Ctrl+A", "Select all; Shift+Space a row, Ctrl+Space a column"],
  ["Any letter", "Type a form; a / b gives two variants"],
  ["Enter, F2", "Change the text that is there"],
  ["Ctrl+Enter", "Accept the guesses"],
  ["Alt+1 to 4", "Take a runner-up"],
  ["-", "There is no such form"],
  ["Delete", "Empty the cells; remove an empty word or column"],
  ["Ctrl+Z, Ctrl+Y", "Undo, redo"],
  ["Ctrl+C, X, V", "Copy, cut, paste; rows past the end are new words"],
  ["F8", "Go to the next cell to ask about"],
  ["Esc", "Cancel typing; leave the grid"],
];

/** @type {Record<string, [number, number]>} */
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export class Editor {
  #input = inputById("editor");
  /** @type {{place: Place, was: string, began: string, keepsArrows: boolean} | undefined} */ #typing;
  #isDragging = false;
  /** @type {(n: number) => void} */ onRunnerUp = () => {};

  /** @param {Grid} grid */
  constructor(grid) {
    this.grid = grid;
    this.table = grid.table;
    const input = this.#input;
    input.addEventListener("keydown", (event) => this.#key(event));
    input.addEventListener("compositionstart", () => this.#begin("", false));
    input.addEventListener("input", () => this.#begin("", false));
    input.addEventListener("blur", () => document.hasFocus() && this.finish(false));
    input.addEventListener("copy", (event) => this.#copy(event));
    input.addEventListener("cut", (event) => this.#copy(event) && this.clear());
    input.addEventListener("paste", (event) => this.#paste(event));
    const port = byId("grid");
    port.addEventListener("scroll", () => this.place(), { passive: true });
    port.addEventListener("mousedown", (event) => {
      const place = grid.placeOf(event.target);
      if (!place) return;
      event.preventDefault();
      if (event.button !== 0) return;
      this.go(place, event.shiftKey);
      if (event.detail === 2 && !event.shiftKey) this.#amend();
      this.#isDragging = true;
    });
    addEventListener("mouseup", () => (this.#isDragging = false));
    port.addEventListener("mousemove", (event) => {
      const place = grid.placeOf(event.target);
      if (this.#isDragging && place && (place.word !== grid.chosen.word || place.column !== grid.chosen.column)) this.go(place, true);
    });
  }

  /** @returns {boolean} */
  get isTyping() {
    return this.#typing !== undefined;
  }

  /**
   * Ends any typing, chooses a place, and gives the grid the keyboard.
   * @param {Place | undefined} place
   * @param {boolean} [extend] Keep the selection's anchor.
   * @returns {void}
   */
  go(place, extend = place === undefined) {
    this.finish(false);
    this.grid.choose(place ?? this.grid.chosen, extend);
    this.place();
    this.#input.focus({ preventScroll: true });
  }

  /**
   * Lays the input over the chosen cell, where an input method shows its choices. Its label is what a screen reader says.
   * @returns {void}
   */
  place() {
    const place = this.grid.chosen;
    const { left, top, width } = this.grid.box(place);
    Object.assign(this.#input.style, { left: `${left}px`, top: `${top}px`, width: `${width}px` });
    const cell = this.table.cell(place);
    const state = cell?.kind === "guessed" ? `guessed, ${percent(cell.confidence ?? 0)}` : cell?.kind;
    this.#input.ariaLabel = [this.table.name(place.word), this.table.heading(place), cell?.text, state].filter(Boolean).join(", ");
  }

  /**
   * Makes a form the chosen cell's, exactly as it is spelt.
   * @param {string} form
   * @returns {void}
   */
  attest(form) {
    this.finish(false);
    this.table.change([{ ...this.grid.chosen, text: form, kind: "attested" }]);
    this.go(undefined);
  }

  /**
   * Puts a text in the chosen place, as if it were typed.
   * @param {string} text
   * @returns {void}
   */
  enter(text) {
    this.finish(false);
    this.#put({ ...this.grid.chosen, text });
    this.go(undefined);
  }

  /**
   * Accepts the guesses in the selection.
   * @returns {void}
   */
  accept() {
    this.table.accept(this.grid.cells);
    this.go(undefined);
  }

  /**
   * Empties the selection's cells of forms.
   * @returns {void}
   */
  clear() {
    const { isRange, chosen } = this.grid;
    if (!isRange && (chosen.word === HEADING || chosen.column === HEADING)) return;
    this.table.change(this.grid.cells.map((place) => ({ ...place, text: "" })));
    this.go(undefined);
  }

  /**
   * Removes a word or a column with its forms.
   * @param {Place} heading
   * @returns {void}
   */
  remove(heading) {
    this.table.remove(heading);
    this.go(undefined);
  }

  /**
   * @param {Place & Content & {was?: string}} edit
   * @returns {boolean} Whether it was made.
   */
  #put(edit) {
    const isHeading = edit.word === HEADING || edit.column === HEADING;
    if (this.#isCorner()) return true;
    if (isHeading && edit.text === "" && this.table.filledUnder(edit).length > 0) {
      const what = edit.word === HEADING ? "column" : "word";
      warn(`This ${what} has forms. To remove it with them, press "Remove the ${what}" at the side.`);
      return false;
    }
    this.table.change([edit]);
    return true;
  }

  /** @returns {boolean} */
  #isCorner() {
    return this.grid.chosen.word === HEADING && this.grid.chosen.column === HEADING;
  }

  /** @returns {string} */
  #shown() {
    return this.table.cell(this.grid.chosen)?.text ?? this.table.content(this.grid.chosen).text;
  }

  /**
   * @param {string} began
   * @param {boolean} keepsArrows
   * @returns {void}
   */
  #begin(began, keepsArrows) {
    if (this.#typing) return;
    const place = this.grid.chosen;
    this.#typing = { place, began, keepsArrows, was: this.table.content(place).text };
    this.grid.choose(place);
    this.place();
    this.#input.classList.add("editing");
  }

  /**
   * Begins typing with the text that is there.
   * @returns {void}
   */
  #amend() {
    this.#input.value = this.#shown();
    this.#begin(this.#input.value, true);
  }

  /**
   * Ends typing, and keeps the text. One that was not touched is kept only if it is confirmed, so
   * that looking at a guess does not accept it.
   * @param {boolean} confirmed
   * @returns {boolean} Whether the cursor may move on.
   */
  finish(confirmed) {
    const typing = this.#typing;
    const text = this.#input.value.trim();
    this.#cancel();
    if (!typing || (text === typing.began && !(confirmed && text !== ""))) return true;
    /** @type {Edit} */
    const edit = { ...typing.place, text, was: typing.was };
    if (text === typing.began) edit.kind = "attested";
    return this.#put(edit);
  }

  /** @returns {void} */
  #cancel() {
    this.#typing = undefined;
    this.#input.value = "";
    this.#input.classList.remove("editing");
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {void}
   */
  #key(event) {
    const composing = 229; // Safari reports the key that ends a composition only so.
    if (event.isComposing || event.keyCode === composing) return;
    const handled = this.#typing ? this.#keyWhileTyping(event) : this.#command(event) || this.#move(event);
    if (handled) event.preventDefault();
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean} Whether the key was for the grid.
   */
  #keyWhileTyping(event) {
    if (event.key === "Escape") {
      this.#cancel();
      return true;
    }
    if (event.key === "Enter") {
      if (this.finish(true)) this.go(this.grid.step(event.shiftKey ? -1 : 1, 0));
      return true;
    }
    const leaves = event.key === "Tab" || (event.key in MOVES && !this.#typing?.keepsArrows);
    if (leaves && this.finish(false)) this.#move(event);
    return leaves;
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean}
   */
  #move({ key, shiftKey, ctrlKey, metaKey }) {
    const far = ctrlKey || metaKey ? 1e9 : 1;
    const page = this.grid.rowsInSight;
    /** @type {Record<string, [number, number]>} */
    const moves = { ...MOVES, Tab: [0, shiftKey ? -1 : 1], PageUp: [-page, 0], PageDown: [page, 0], Home: [0, -1e9], End: [0, 1e9] };
    if (!Object.hasOwn(moves, key)) return false;
    this.go(this.grid.step(far * moves[key][0], far * moves[key][1]), shiftKey && key !== "Tab");
    return true;
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean}
   */
  #command({ key, code, shiftKey, ctrlKey, metaKey, altKey }) {
    const control = (ctrlKey || metaKey) && !altKey; // With both, it is AltGr, and types a letter.
    const letter = /^[a-z]$/i.test(key) ? key.toLowerCase() : code.replace("Key", "").toLowerCase(); // also in other scripts
    const { isRange, chosen } = this.grid;
    if (control && key === "Enter") {
      this.accept();
      if (!isRange && chosen.word !== HEADING) this.go(this.grid.step(1, 0));
    } else if (control && letter === "a") {
      this.grid.widen(true, true);
    } else if (key === " " && (control || shiftKey)) {
      this.grid.widen(control, shiftKey);
    } else if (isRange && (key === "Delete" || key === "Backspace")) {
      this.clear();
    } else if (control && (letter === "y" || letter === "z")) {
      this.go(letter === "y" || shiftKey ? this.table.redo() : this.table.undo());
    } else if (altKey && !ctrlKey && /^Digit[1-4]$/.test(code)) {
      this.onRunnerUp(Number(code.at(-1)) - 1);
    } else if (key === "Enter" || key === "F2") {
      this.#amend();
    } else if (key === "Delete" || key === "Backspace") {
      this.enter("");
    } else if (key === "F8") {
      this.#askNext();
    } else if (key === "Escape") {
      byId("tab-ask").focus();
    } else {
      return false;
    }
    return true;
  }

  /** @returns {void} */
  #askNext() {
    const queue = this.table.view.to_ask;
    const { word, column } = this.grid.chosen;
    this.go(queue[(queue.findIndex((place) => place.word === word && place.column === column) + 1) % queue.length]);
  }

  /**
   * @param {ClipboardEvent} event
   * @returns {boolean} Whether it was for the grid.
   */
  #copy(event) {
    if (this.#typing) return false;
    event.preventDefault();
    event.clipboardData?.setData("text/plain", copy(this.grid));
    return true;
  }

  /**
   * @param {ClipboardEvent} event
   * @returns {void}
   */
  #paste(event) {
    if (this.#typing) return;
    event.preventDefault();
    paste(this.grid, event.clipboardData?.getData("text/plain") ?? "");
  }
}
