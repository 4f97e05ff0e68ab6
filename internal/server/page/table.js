// The table as the page shows it: what the server has, with the edits that it has not yet confirmed on top.

/** @typedef {import("./queue.js").Queue} Queue */
/** @typedef {(Place & Content & {was?: string})[]} Contents */

/** Stands for the row of the columns' tags, and for the column of the lemmas. */
export const HEADING = -1;

const HISTORY = "flexion history ";

/** IDs that a page makes up are far apart, so that two pages do not give one to different things. */
const ID_RANGE = 2 ** 40;

/**
 * Tells the empty lemma of a word that has no citation form from that of a word that is removed.
 * @param {Place & Content} edit
 * @returns {boolean}
 */
const removesWord = ({ word, column, detail, text, kind }) => word !== HEADING && column === HEADING && !detail && text === "" && kind !== "gap";

export class Table {
  /** @type {Map<number, Word>} */ #saved = new Map();
  /** @type {Map<string, Set<number>>} */ #paradigms = new Map();
  /** @type {Set<number>} */ #savedColumns = new Set();
  /** @type {Contents[]} */ #undoable;
  /** @type {Contents[]} */ #redoable;
  #history;
  #session = "";

  /** @type {Map<number, Word>} By ID, in their order. */ words = new Map();
  /** @type {Map<number, string>} Their tags by ID, in their order. Those of a removed one are empty. */ columns = new Map();
  /** @type {Map<string, Role>} The role of each detail, by its name. */ details = new Map();
  /** @type {() => void} */ onChange = () => {};

  /**
   * @param {Queue} queue
   * @param {string} session
   * @param {View} view
   * @param {Store} history Keeps what can be undone, for this tab alone.
   */
  constructor(queue, session, view, history) {
    this.#history = history;
    [this.#undoable, this.#redoable] = JSON.parse(history.getItem(HISTORY + view.project) ?? "[[], []]");
    this.queue = queue;
    this.view = view;
    queue.onChange = () => this.#refresh();
    this.update(session, view);
  }

  /** @returns {boolean} */
  get canUndo() {
    return this.#undoable.length > 0;
  }

  /**
   * Takes the server's news. The first of a session has all the words.
   * @param {string} session
   * @param {View} view
   * @returns {void}
   */
  update(session, view) {
    if (session !== this.#session) this.#saved.clear();
    this.#session = session;
    this.view = view;
    for (const word of view.words) this.#saved.set(word.id, word);
    this.#paradigms = new Map(Object.entries(view.paradigms).map(([name, columns]) => [name, new Set(columns)]));
    this.#savedColumns = new Set(view.columns.filter(({ tags }) => tags !== "").map(({ id }) => id));
    this.queue.seen(session, view.version);
    this.#refresh();
  }

  /** @returns {void} */
  #refresh() {
    this.words = new Map(this.#saved);
    this.columns = new Map(this.view.columns.map(({ id, tags }) => [id, tags]));
    this.details = new Map(this.view.details.map(({ name, role }) => [name, role]));
    for (const { edits, receipt } of this.queue.batches) {
      const refused = new Set(receipt?.refused.map(({ index }) => index));
      edits.forEach(({ edit }, index) => refused.has(index) || this.#overlay(edit, !receipt));
    }
    this.onChange();
  }

  /**
   * A removal shows only once it is saved. One that is refused would have moved the cursor to another word.
   * @param {Edit} edit
   * @param {boolean} unsaved
   * @returns {void}
   */
  #overlay(edit, unsaved) {
    const { word: id, column, detail, text, kind, variants } = edit;
    if (id === HEADING) {
      if (detail && text !== "") this.details.set(detail, /** @type {Role} */ (text));
      else if (detail) this.details.delete(detail);
      if (column !== HEADING && (text !== "" || !unsaved)) this.columns.set(column, text);
      return;
    }
    const word = this.words.get(id) ?? { id, lemma: "", cells: [] };
    if (detail) {
      this.words.set(id, { ...word, unsaved, details: { ...word.details, [detail]: text } });
    } else if (removesWord(edit)) {
      this.words.set(id, { ...word, unsaved, leaving: true, removed: !unsaved });
    } else if (column === HEADING) {
      this.words.set(id, { ...word, unsaved, lemma: text, leaving: false, removed: false });
    } else {
      const cell = { column, text, variants, unsaved, kind: kind ?? (text === "" ? "gap" : "attested") };
      this.words.set(id, { ...word, cells: [...word.cells.filter((other) => other.column !== column), cell] });
    }
  }

  /**
   * Returns nothing where the column is not in the word's paradigm.
   * @param {Place} place
   * @returns {Cell | undefined}
   */
  cell({ word: id, column }) {
    const word = this.words.get(id);
    if (!word || column === HEADING) return undefined;
    const found = word.cells[column]?.column === column ? word.cells[column] : word.cells.find((cell) => cell.column === column);
    const applies = word.paradigm === undefined || !this.#savedColumns.has(column) || this.#paradigms.get(word.paradigm)?.has(column);
    return found ?? (applies ? { column, kind: "gap" } : undefined);
  }

  /**
   * What the user has at a place, which a guess is not.
   * @param {Place} place
   * @returns {Content}
   */
  content(place) {
    if (place.word === HEADING && place.detail) return { text: this.details.get(place.detail) ?? "" };
    if (place.word === HEADING) return { text: this.columns.get(place.column) ?? "" };
    const word = this.words.get(place.word);
    if (!word) return { text: "" };
    if (place.detail) return { text: Object.hasOwn(word.details ?? {}, place.detail) ? (word.details?.[place.detail] ?? "") : "" };
    if (place.column === HEADING && (word.removed || word.leaving)) return { text: "" };
    if (place.column === HEADING) return word.lemma === "" ? { text: "", kind: "gap" } : { text: word.lemma };
    const cell = this.cell(place);
    if (!cell?.text || cell.kind === "guessed") return { text: "" };
    const isRead = this.#saved.get(place.word)?.cells.includes(cell); // Only the server knows the kind of what was typed.
    return isRead ? { text: cell.text, kind: cell.kind, variants: cell.variants } : { text: cell.text };
  }

  /**
   * The lemma or, for a word that has none, its first attested form.
   * @param {number} id
   * @returns {string}
   */
  name(id) {
    const word = this.words.get(id);
    return word?.lemma || (word?.cells.find((cell) => cell.kind === "attested")?.text ?? "");
  }

  /**
   * @param {Place} place
   * @returns {string}
   */
  heading({ column, detail }) {
    return detail || (this.columns.get(column) ?? (column === HEADING ? "lemma" : "a new column"));
  }

  /**
   * @param {Role} role
   * @returns {string | undefined} The name of the first detail that has it.
   */
  detailFor(role) {
    return this.details.keys().find((name) => this.details.get(name) === role);
  }

  /**
   * @param {number} word
   * @param {Role} role
   * @returns {string}
   */
  detail(word, role) {
    const detail = this.detailFor(role);
    return detail === undefined ? "" : this.content({ word, column: HEADING, detail }).text;
  }

  /**
   * Returns the edits that give a word a detail, which the table gets under a name if it has none in that role.
   * @param {number} word
   * @param {Role} role
   * @param {string} name
   * @param {string} text
   * @returns {Contents}
   */
  withDetail(word, role, name, text) {
    const detail = this.detailFor(role) ?? name;
    return [{ word: HEADING, column: HEADING, detail, text: role }, { word, column: HEADING, detail, text }];
  }

  /**
   * Says that an attested form is no typing error.
   * @param {Place} place
   * @returns {void}
   */
  markRight(place) {
    const forms = [this.detail(place.word, "checked"), this.content(place).text].filter(Boolean);
    this.change(this.withDetail(place.word, "checked", "checked forms", forms.join(" | ")));
  }

  /**
   * Makes attested forms of the guesses at some places.
   * @param {Place[]} places
   * @returns {void}
   */
  accept(places) {
    const guesses = places.filter((place) => this.cell(place)?.kind === "guessed");
    this.change(guesses.map((place) => ({ ...place, text: this.cell(place)?.text ?? "", kind: "attested" })));
  }

  /** @returns {number} */
  newWordID() {
    return Math.floor(ID_RANGE * (1 + Math.random()));
  }

  /**
   * Follows from the tags, so that two pages that add the same column add it once.
   * @param {string} tags
   * @returns {number}
   */
  newColumnID(tags) {
    let id = 0;
    for (const letter of tags) id = (4099 * id + (letter.codePointAt(0) ?? 0)) % (ID_RANGE - 87);
    id += ID_RANGE;
    while (this.columns.get(id) && this.columns.get(id) !== tags) id++;
    return id;
  }

  /**
   * Returns the places that hold something in the word or the column that a heading stands for.
   * @param {Place} heading
   * @returns {Place[]}
   */
  filledUnder({ word, column }) {
    const places = word === HEADING ? [...this.words.keys()].map((word) => ({ word, column })) : [...this.columns.keys()].map((column) => ({ word, column }));
    return places.filter((place) => this.content(place).text !== "");
  }

  /**
   * Removes a word or a column with all its forms, in one step.
   * @param {Place} heading
   * @returns {void}
   */
  remove(heading) {
    this.change([...this.filledUnder(heading), heading].map(({ word, column }) => ({ word, column, text: "" })));
  }

  /**
   * @param {Place & Content} content
   * @returns {boolean}
   */
  #holds(content) {
    const present = this.content(content);
    return content.text === present.text && removesWord(content) === removesWord({ ...content, kind: undefined, ...present });
  }

  /**
   * Makes a user's change, which can be undone.
   * @param {Contents} contents
   * @returns {void}
   */
  change(contents) {
    const news = contents.filter((content) => !this.#holds(content));
    if (news.length === 0) return;
    this.#redoable = [];
    this.#make(news, this.#undoable);
  }

  /**
   * Settles a conflict with a file by keeping what the project has.
   * @param {Place} place
   * @returns {void}
   */
  keep({ word, column, detail }) {
    this.#make([{ word, column, detail, ...this.content({ word, column, detail }) }], []);
  }

  /** @returns {Place | undefined} Where it changed something. */
  undo() {
    return this.#step(this.#undoable, this.#redoable);
  }

  /** @returns {Place | undefined} */
  redo() {
    return this.#step(this.#redoable, this.#undoable);
  }

  /**
   * Makes a history's last step. It passes over what was refused, or has been changed elsewhere since.
   * @param {Contents[]} from
   * @param {Contents[]} to
   * @returns {Place | undefined}
   */
  #step(from, to) {
    for (let step; (step = from.pop()); ) {
      const contents = step.filter((content) => this.content(content).text === content.was && !this.#holds(content));
      if (contents.length === 0) continue;
      this.#make(contents, to);
      return contents[0];
    }
    this.onChange();
    return undefined;
  }

  /**
   * Queues edits, and adds their opposite to a history.
   * @param {Contents} contents
   * @param {Contents[]} history
   * @returns {void}
   */
  #make(contents, history) {
    const edits = contents.map((content) => ({ was: this.content(content).text, ...content }));
    const opposite = edits.map(({ word, column, detail, text }) => ({ word, column, detail, was: text, ...this.content({ word, column, detail }) }));
    history.push(opposite.reverse());
    this.#keepHistory();
    this.queue.add(this.view.name, edits.map((edit) => ({ edit, name: this.name(edit.word), heading: this.heading(edit) })));
    void this.queue.send();
  }

  /**
   * Keeps the latest steps that fit for a reload. The page itself has them all.
   * @returns {void}
   */
  #keepHistory() {
    const mostEdits = 10_000;
    /** @type {(steps: Contents[]) => Contents[]} */
    const latest = (steps) => {
      let edits = 0;
      return steps.slice(steps.findLastIndex((step) => (edits += step.length) > mostEdits) + 1);
    };
    try {
      this.#history.setItem(HISTORY + this.view.project, JSON.stringify([latest(this.#undoable), latest(this.#redoable)]));
    } catch {
      this.#history.removeItem(HISTORY + this.view.project);
    }
  }
}
