// The panel on the chosen cell: its runners-up, its grounds, and what can be done with it.

import { post } from "./api.js";
import { button, byId, element, item, own, percent, small } from "./dom.js";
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
    const subject = JSON.stringify([place, this.table.heading(place)]);
    const isSamePlace = subject === this.#subject;
    if (isSamePlace && word === this.#word) return;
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
    if (asked !== this.#asked || place.word === HEADING || place.column === HEADING || !this.table.view.has_model) return;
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
    /** @type {(label: string) => HTMLElement} */
    const removal = (label) => element("p", "actions", button(() => this.editor.remove(place), label));
    this.#fields = [];
    if (place.word === HEADING && place.column === HEADING) {
      this.#panel.replaceChildren(element("h2", "", "Words"), element("p", "grounds", "Each row is a word, and each column a bundle of tags."));
    } else if (place.word === HEADING) {
      const help = element("p", "grounds", "Type to change this column's tags.");
      this.#panel.replaceChildren(element("h2", "", own(this.table.heading(place))), help, removal("Remove the column"));
    } else if (place.column === HEADING) {
      const details = this.table.view.details.map(({ name }) => this.#detail({ ...place, detail: name }));
      this.#panel.replaceChildren(element("p", "form", own(this.table.name(place.word))), ...details, removal("Remove the word"));
    } else {
      const heading = element("h2", "", own(this.table.name(place.word)), small(own(this.table.heading(place))));
      this.#panel.replaceChildren(heading, ...this.#form(place), ...this.#grounds(place));
    }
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
