// The panel on the whole table: what to ask, what to check, and how accurate the guesses should be.

import { button, byId, count, element, item, own, percent, small } from "./dom.js";
import { KEYS } from "./editor.js";
import { HEADING } from "./table.js";

/** @typedef {import("./editor.js").Editor} Editor */

export class Tabs {
  #open = "ask";

  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.table = editor.table;
    const names = ["ask", "check", "accuracy", "keys"];
    for (const name of names) {
      byId(`tab-${name}`).addEventListener("click", () => {
        this.#open = name;
        names.forEach((other) => (byId(`tab-${other}`).ariaSelected = String(other === name)));
        this.refresh();
      });
    }
  }

  /** @returns {void} */
  refresh() {
    const doubts = this.table.view.typos.length + this.table.view.conflicts.length;
    byId("tab-check").textContent = doubts > 0 ? `Check (${doubts})` : "Check";
    /** @type {Record<string, () => HTMLElement[]>} */
    const contents = { ask: () => this.#ask(), check: () => [...this.#conflicts(), ...this.#typos()], accuracy: () => this.#accuracy(), keys: () => this.#keys() };
    const panel = byId("tab");
    const fresh = contents[this.#open]();
    // Replacing what is the same would lose a click that is under way, and the keyboard's place.
    if (fresh.length !== panel.children.length || fresh.some((part, i) => !part.isEqualNode(panel.children[i]))) panel.replaceChildren(...fresh);
  }

  /**
   * @param {Place} place
   * @param {...(Node | string)} end
   * @returns {HTMLElement}
   */
  #item(place, ...end) {
    const name = element("b", "", own(this.table.name(place.word)));
    const made = item(() => this.editor.go(place), name, small(own(this.table.heading(place))), element("span", "", ...end));
    made.dataset.place = `${place.word} ${place.column}`;
    return made;
  }

  /** @returns {HTMLElement[]} */
  #ask() {
    const places = this.table.view.to_ask;
    if (places.length === 0) return [element("p", "", "There is no guess to ask about.")];
    const items = places.map((place) => this.#item(place, small(percent(this.table.cell(place)?.confidence ?? 0))));
    return [element("p", "", "A speaker's answers to these should help most."), element("ul", "list", ...items)];
  }

  /** @returns {HTMLElement[]} */
  #conflicts() {
    const items = this.table.view.conflicts.map(({ file, ...edit }) => {
      const isRemoval = edit.text === "" && edit.kind !== "gap" && !edit.detail && (edit.word === HEADING || edit.column === HEADING);
      const present = this.table.content(edit).text;
      const take = () => (isRemoval ? this.table.remove(edit) : this.table.change([{ ...edit, was: this.table.content(edit).text }]));
      const choices = element(
        "p",
        "actions",
        button(() => this.table.keep(edit), "Keep ", own(present || "it empty")),
        button(take, ...(isRemoval ? ["Remove it"] : [edit.text ? "Take " : "Empty it", own(edit.text)])),
      );
      const made = this.#item(edit, small(own(file)));
      made.append(choices);
      return made;
    });
    if (items.length === 0) return [];
    return [element("p", "", "These were changed both here and in a file. Choose what is right."), element("ul", "list conflicts", ...items)];
  }

  /** @returns {HTMLElement[]} */
  #typos() {
    const items = this.table.view.typos.map(({ word, column, expected }) => {
      const made = this.#item({ word, column }, own(this.table.content({ word, column }).text), small(" or "), element("i", "", own(expected)), "?");
      made.append(element("p", "actions", button(() => this.table.markRight({ word, column }), "It is right")));
      return made;
    });
    if (items.length === 0) return [element("p", "", "No attested form looks like a typing error.")];
    return [element("p", "", "These attested forms are one slip away from what other words suggest."), element("ul", "list typos", ...items)];
  }

  /** @returns {HTMLElement[]} */
  #accuracy() {
    const { view } = this.table;
    if (view.guessed === 0) return [element("p", "", "There are no guesses yet.")];
    const hardest = Object.entries(view.column_accuracy).sort((a, b) => a[1] - b[1]);
    const items = hardest.map(([id, accuracy]) => {
      const column = Number(id);
      const meter = element("meter", "");
      meter.ariaHidden = "true";
      meter.value = Math.round(100 * accuracy) / 100;
      return item(() => this.editor.go({ word: this.editor.grid.chosen.word, column }), own(this.table.columns.get(column) ?? ""), element("span", "", meter, percent(accuracy)));
    });
    const figure = element("span", "figure", percent(view.accuracy));
    const text = ` of the ${view.guessed.toLocaleString("en")} guesses should be right. That is an estimate from ${count(view.attested, "attested form")}.`;
    return [element("p", "", figure, text), element("ul", "list", ...items)];
  }

  /** @returns {HTMLElement[]} */
  #keys() {
    return [element("dl", "", ...KEYS.flatMap(([keys, job]) => [element("dt", "", element("kbd", "", keys)), element("dd", "", job)]))];
  }
}
