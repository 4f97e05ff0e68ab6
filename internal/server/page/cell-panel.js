// The panel on the chosen cell: its runners-up, its grounds, and what can be done with it.

import { post } from "./api.js";
import { askLines, button, byId, count, element, item, own, percent, small, warn } from "./dom.js";
import { HEADING } from "./table.js";

/** @typedef {import("./editor.js").Editor} Editor */

/** @type {Record<string, string>} */
const STATES = { attested: "attested", gap: "not known", absent: "no such form", unread: "not taken for a form" };

export class CellPanel {
  #panel = byId("cell");
  /** @type {Explanation | undefined} */ #explanation;
  /** @type {Word | undefined} */ #word;
  /** @type {(() => void)[]} Each brings the field of a detail up to date. */ #fields = [];
  #subject = "";
  #asked = 0;

  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.table = editor.table;
    editor.onRunnerUp = (n) => {
      const candidate = this.#runnersUp()[n];
      if (candidate) editor.attest(candidate.form);
    };
  }

  /**
   * Draws the panel again if its cell or its word has changed.
   * @returns {void}
   */
  refresh() {
    const place = this.editor.grid.chosen;
    const word = this.table.words.get(place.word);
    const subject = JSON.stringify([place, this.editor.grid.anchor, this.table.heading(place), [...this.table.details]]);
    const isSamePlace = subject === this.#subject;
    if (isSamePlace && word === this.#word && !this.editor.grid.isRange) return;
    this.#subject = subject;
    this.#word = word;
    if (isSamePlace && this.#fields.length > 0) {
      this.#fields.forEach((update) => update()); // Drawing them again would lose the keyboard's place.
      this.#panel.querySelector(".form")?.replaceChildren(own(this.table.name(place.word)));
      return;
    }
    if (!isSamePlace) this.#explanation = undefined;
    this.#draw();
    void this.#explain(place);
  }

  /**
   * @param {Place} place
   * @returns {Promise<void>}
   */
  async #explain(place) {
    const asked = ++this.#asked;
    await new Promise((resolve) => setTimeout(resolve, 60)); // A held arrow key passes cells without asking.
    if (asked !== this.#asked || this.editor.grid.isRange || place.word === HEADING || place.column === HEADING || !this.table.view.has_model) return;
    /** @type {Explanation | undefined} */
    const explanation = await post("workbench/explain", { project: this.table.view.project, ...place }).catch(() => undefined);
    if (asked !== this.#asked) return;
    this.#explanation = explanation;
    this.#draw();
  }

  /** @returns {Candidate[]} */
  #runnersUp() {
    const cell = this.table.cell(this.editor.grid.chosen);
    const least = 0.005;
    const shown = cell?.variants ?? [cell?.text];
    return (this.#explanation?.candidates ?? []).filter(({ form, probability }) => probability >= least && !shown.includes(form));
  }

  /** @returns {void} */
  #draw() {
    const place = this.editor.grid.chosen;
    const { editor, table } = this;
    /** @type {(what: "word" | "column") => HTMLElement} */
    const whole = (what) =>
      element(
        "p",
        "actions",
        button(() => editor.remove(place), `Remove the ${what}`),
        button(() => editor.accept(), "Accept its guesses"),
        button(() => (editor.grid.widen(what === "column", what === "word"), editor.go(undefined)), "Select"),
      );
    this.#fields = [];
    if (editor.grid.isRange) {
      this.#drawRange();
    } else if (place.word === HEADING && place.column === HEADING) {
      this.#panel.replaceChildren(element("h2", "", "Words"), element("p", "grounds", "Each row is a word, and each column a bundle of tags."), this.#additions());
    } else if (place.word === HEADING) {
      const help = element("p", "grounds", "Type to change this column's tags.");
      this.#panel.replaceChildren(element("h2", "", own(table.heading(place))), help, whole("column"));
    } else if (place.column === HEADING) {
      const names = [...table.details.keys()].filter((name) => name !== table.detailFor("like"));
      const details = names.map((detail) => this.#detail({ ...place, detail }));
      this.#panel.replaceChildren(element("p", "form", own(table.name(place.word))), ...details, this.#model(place.word), whole("word"), this.#additions());
    } else {
      const heading = element("h2", "", own(this.table.name(place.word)), small(own(this.table.heading(place))));
      this.#panel.replaceChildren(heading, ...this.#form(place), ...this.#grounds(place));
    }
  }

  /** @returns {void} */
  #drawRange() {
    const { cells } = this.editor.grid;
    const guesses = cells.filter((place) => this.table.cell(place)?.kind === "guessed").length;
    const accept = button(() => this.editor.accept(), `Accept ${guesses.toLocaleString("en")} ${guesses === 1 ? "guess" : "guesses"}`);
    accept.className = "primary";
    accept.disabled = guesses === 0;
    const fresh = [element("h2", "", `${count(cells.length, "cell")} selected`), element("p", "actions", accept, button(() => this.editor.clear(), "Empty them"))];
    if (!fresh.every((part, i) => part.isEqualNode(this.#panel.children[i] ?? null))) this.#panel.replaceChildren(...fresh);
  }

  /** @returns {HTMLElement} */
  #additions() {
    /** @type {(role: Role) => HTMLElement} */
    const add = (role) =>
      button(async () => {
        const names = role === "gloss" ? ["gloss"] : await askLines(`Add a ${role}`, "Name it, as gender or class. Guessing uses it.", "Add");
        this.table.change(names.filter((name) => !this.table.details.has(name)).map((detail) => ({ word: HEADING, column: HEADING, detail, text: role })));
      }, `+ A ${role}`);
    return element("p", "actions additions", ...(this.table.detailFor("gloss") ? [] : [add("gloss")]), add("property"));
  }

  /**
   * Lets the user name a word that this one inflects like.
   * @param {number} word
   * @returns {HTMLElement}
   */
  #model(word) {
    const { table } = this;
    const input = Object.assign(element("input", ""), { id: "like", dir: "auto", value: table.detail(word, "like") });
    const paradigm = table.words.get(word)?.paradigm;
    const lemmas = () => [...table.words.values()].filter((other) => other.id !== word && other.paradigm === paradigm && other.lemma).map(({ lemma }) => lemma);
    input.setAttribute("list", "lemmas");
    input.addEventListener("focus", () => byId("lemmas").replaceChildren(...lemmas().map((lemma) => new Option(lemma))));
    input.addEventListener("change", () => {
      const model = input.value.trim();
      if (model === "" || lemmas().some((lemma) => lemma.normalize() === model.normalize())) table.change(table.withDetail(word, "like", "inflects like", model));
      else warn(`No other word with these columns has the lemma ${model}.`);
    });
    this.#fields.push(() => input === document.activeElement || (input.value = table.detail(word, "like")));
    return element("label", "", "inflects like", input);
  }

  /**
   * The field remembers what the user saw, so that it cannot write over what another page saved meanwhile.
   * @param {Place & {detail: string}} place
   * @returns {HTMLElement}
   */
  #detail(place) {
    const input = element("input", "");
    input.dir = "auto";
    let was = "";
    const update = () => {
      if (input.value !== was) return; // The user is typing.
      was = input.value = this.table.content(place).text;
    };
    update();
    this.#fields.push(update);
    input.addEventListener("change", () => {
      const edit = { ...place, text: input.value.trim(), was };
      was = input.value;
      this.table.change([edit]);
    });
    return element("label", "", own(place.detail), input);
  }

  /**
   * @param {Place} place
   * @returns {HTMLElement[]}
   */
  #form(place) {
    const cell = this.table.cell(place);
    const text = cell?.text ?? "";
    const actions = element("p", "actions");
    let state = cell ? STATES[cell.kind] : "not in this word's paradigm";
    if (cell?.kind === "guessed") {
      state = `guessed, ${percent(cell.confidence ?? 0)}`;
      const accept = button(() => this.editor.attest(text), "Accept");
      accept.className = "primary";
      accept.title = "Ctrl+Enter";
      actions.append(accept);
    }
    if (this.table.view.typos.some(({ word, column }) => word === place.word && column === place.column)) {
      actions.append(button(() => (this.table.markRight(place), this.editor.go(undefined)), "It is right"));
    }
    if (cell?.kind !== "absent") actions.append(button(() => this.editor.enter("-"), "No such form"));
    if (this.table.content(place).text !== "") actions.append(button(() => this.editor.enter(""), "Empty it"));
    return [element("p", cell?.kind === "guessed" ? "form guess" : "form", own(text), small(state)), actions];
  }

  /**
   * @param {Place} place
   * @returns {HTMLElement[]}
   */
  #grounds(place) {
    const e = this.#explanation;
    if (!e) return [];
    if (e.candidates.length === 0) return [element("p", "grounds", "There is no guess until some word has a form with these tags.")];
    const best = e.candidates[0].form;
    const grounds = element("p", "grounds");
    grounds.append(best === this.table.cell(place)?.text ? "It follows from " : element("span", "", own(best), " would follow from "));
    grounds.append(own(e.from ?? ""), e.from_tags ? ` (${e.from_tags})` : "");
    grounds.append(".");
    if (e.like_form) grounds.append(" Compare ", own(e.like_from ?? ""), ", which gives ", own(e.like_form), ".");
    const usage = e.seen ? [element("p", "grounds seen", own(best), ` is seen ${e.seen === 1 ? "once" : `${e.seen} times`} in the texts`, ...(e.context ? [": ", element("q", "", own(e.context))] : ["."]))] : [];
    const others = this.#runnersUp().map(({ form, probability }, n) =>
      item(() => this.editor.attest(form), element("i", "", own(form)), small(percent(probability)), element("kbd", "", `Alt+${n + 1}`)),
    );
    return [grounds, ...usage, element("ul", "list runners-up", ...others)];
  }
}
