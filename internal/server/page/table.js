// The table as the page shows it: what the server has, with the edits that it has not yet confirmed on top.

import { Refusal, post } from "./api.js";
import { pause, unwarn, warn } from "./dom.js";

/** Stands for the row of the columns' tags, and for the column of the lemmas. */
export const HEADING = -1;

/**
 * Edits that are made together.
 * @typedef {object} Batch
 * @property {Edit[]} edits
 * @property {number} [version] The server's once it has saved them.
 * @property {() => void} refused Takes them out of the history.
 */

/** @typedef {(Place & Content)[]} Contents */

export class Table {
  /** @type {Word[]} */ #saved = [];
  /** @type {Batch[]} */ #pending = [];
  /** @type {Contents[]} */ #undoable = [];
  /** @type {Contents[]} */ #redoable = [];
  #sending = false;

  /** @type {Word[]} By number. */ words = [];
  /** @type {string[]} */ columns = [];
  /** Why the oldest edit cannot be saved, if it cannot. */ failure = "";
  /** @type {() => void} */ onChange = () => {};

  /**
   * @param {string} folder
   * @param {View} view
   */
  constructor(folder, view) {
    this.folder = folder;
    this.view = view;
    this.update(view, true);
  }

  /** @returns {number} */
  get unsaved() {
    return this.#pending.filter((batch) => batch.version === undefined).length;
  }

  /** @returns {boolean} */
  get canUndo() {
    return this.#undoable.length > 0;
  }

  /**
   * Takes the server's news.
   * @param {View} view
   * @param {boolean} restarted Its versions count from the start again.
   * @returns {void}
   */
  update(view, restarted) {
    if (restarted) this.#pending = this.#pending.filter((batch) => batch.version === undefined);
    this.view = view;
    for (const word of view.words) this.#saved[word.number] = word;
    this.#refresh();
  }

  /** @returns {void} */
  #refresh() {
    this.#pending = this.#pending.filter((batch) => batch.version === undefined || batch.version > this.view.version);
    this.words = [...this.#saved];
    this.columns = [...this.view.columns];
    for (const batch of this.#pending) {
      for (const edit of batch.edits) this.#overlay(edit, batch.version === undefined);
    }
    this.onChange();
  }

  /**
   * @param {Edit} edit
   * @param {boolean} unsaved
   * @returns {void}
   */
  #overlay({ word: number, column, detail, text, kind, variants }, unsaved) {
    if (number === HEADING) {
      this.columns[column] = text;
      return;
    }
    const word = this.words[number] ?? { number, lemma: "", cells: [] };
    if (detail) {
      this.words[number] = { ...word, unsaved, details: { ...word.details, [detail]: text } };
    } else if (column === HEADING) {
      this.words[number] = { ...word, unsaved, lemma: text, removed: text === "" };
    } else {
      const cell = { column, text, variants, unsaved, kind: kind ?? (text === "" ? "gap" : "attested") };
      this.words[number] = { ...word, cells: [...word.cells.filter((other) => other.column !== column), cell] };
    }
  }

  /**
   * Returns nothing where the column does not apply to the word.
   * @param {Place} place
   * @returns {Cell | undefined}
   */
  cell({ word, column }) {
    const cells = this.words[word]?.cells ?? [];
    return cells[column]?.column === column ? cells[column] : cells.find((cell) => cell.column === column);
  }

  /**
   * What the user has at a place, which a guess is not.
   * @param {Place} place
   * @returns {Content}
   */
  content(place) {
    if (place.word === HEADING) return { text: this.columns[place.column] ?? "" };
    const word = this.words[place.word];
    if (place.detail) return { text: word?.details?.[place.detail] ?? "" };
    if (place.column === HEADING) return { text: word?.lemma ?? "" };
    const cell = this.cell(place);
    if (!cell || cell.kind === "guessed") return { text: "" };
    const isRead = this.#saved[place.word]?.cells.includes(cell); // Only the server knows the kind of what was typed.
    return isRead ? { text: cell.text ?? "", kind: cell.kind, variants: cell.variants } : { text: cell.text ?? "" };
  }

  /**
   * The lemma or, for a word that has none, its first attested form.
   * @param {number} number
   * @returns {string}
   */
  name(number) {
    const word = this.words[number];
    return word?.lemma || (word?.cells.find((cell) => cell.kind === "attested")?.text ?? "");
  }

  /**
   * Makes a user's change, which can be undone.
   * @param {Contents} contents
   * @returns {void}
   */
  change(contents) {
    const news = contents.filter((content) => content.text !== this.content(content).text);
    if (news.length === 0) return;
    this.#redoable = [];
    this.#make(news, this.#undoable);
  }

  /** @returns {Place | undefined} Where it changed something. */
  undo() {
    return this.#make(this.#undoable.pop() ?? [], this.#redoable);
  }

  /** @returns {Place | undefined} */
  redo() {
    return this.#make(this.#redoable.pop() ?? [], this.#undoable);
  }

  /**
   * Queues edits, and adds their opposite to a history. An opposite remembers what it expects to
   * replace, so that it cannot undo what was done in another tab since.
   * @param {(Place & Content & {was?: string})[]} contents
   * @param {Contents[]} history
   * @returns {Place | undefined}
   */
  #make(contents, history) {
    if (contents.length === 0) return undefined;
    const edits = contents.map((content) => ({ was: this.content(content).text, ...content }));
    const opposite = edits.map(({ word, column, detail, text }) => ({ word, column, detail, was: text, ...this.content({ word, column, detail }) }));
    history.push(opposite.reverse());
    const refused = () => void (history.includes(opposite) && history.splice(history.indexOf(opposite), 1));
    this.#pending.push({ edits, refused });
    this.#refresh();
    void this.#send();
    return edits[0];
  }

  /**
   * Sends the batches in their order, and keeps trying one that the server cannot save.
   * @returns {Promise<void>}
   */
  async #send() {
    if (this.#sending) return;
    this.#sending = true;
    for (let batch; (batch = this.#pending.find(({ version }) => version === undefined)); ) {
      const failure = await this.#save(batch);
      if (failure) warn(failure);
      else unwarn(this.failure);
      this.failure = failure;
      this.#refresh();
      if (failure) await pause(1000);
    }
    this.#sending = false;
  }

  /**
   * @param {Batch} batch
   * @returns {Promise<string>} Why it must be sent again, if it must.
   */
  async #save(batch) {
    try {
      /** @type {{version: number}} */
      const { version } = await post("workbench/edits", { folder: this.folder, edits: batch.edits });
      batch.version = version;
    } catch (error) {
      const cause = /** @type {Error} */ (error).message;
      if (!(error instanceof Refusal) || error.status >= 500) return `Your last edits are not saved yet. Keep this page open: it keeps trying. ${cause}`;
      this.#pending = this.#pending.filter((other) => other !== batch);
      batch.refused();
      warn(`Not saved: ${cause}`);
    }
    return "";
  }
}
