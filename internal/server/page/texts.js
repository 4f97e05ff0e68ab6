// The page for texts: how much of them the words explain, a form's lines, and the lemmas that would explain more.

import { post } from "./api.js";
import { button, byId, count, element, inputById, own, showPart, small, warn } from "./dom.js";
import { HEADING } from "./table.js";

/** @typedef {import("./table.js").Table} Table */

const MOST_PROPOSALS = 50;

/**
 * @param {Table} table
 * @returns {() => void} Brings the page up to date, if it is shown and the words or the texts have changed.
 */
export function setUpTexts(table) {
  let shown = "";
  const refresh = () => {
    const { tokens, attested, guessed, stale } = table.view;
    const state = `${tokens} ${attested} ${guessed} ${table.words.size}`;
    if (!byId("texts").classList.contains("shown") || state === shown || table.queue.unsaved.length > 0 || (stale > 0 && shown)) return;
    shown = state;
    post("workbench/coverage", { project: table.view.project }).then((coverage) => state === shown && draw(table, coverage), warn);
  };
  byId("to-texts").addEventListener("click", () => {
    showPart("texts");
    shown = "";
    refresh();
  });
  byId("concordance-form").addEventListener("submit", (event) => {
    event.preventDefault();
    showLines(table, inputById("concordance-word").value.trim());
  });
  return refresh;
}

/**
 * @param {Table} table
 * @param {Coverage} coverage
 * @returns {void}
 */
function draw(table, { tokens, attested, guessed, proposals }) {
  /** @type {(n: number) => string} */
  const share = (n) => `${((100 * n) / tokens).toFixed(1)}%`;
  byId("coverage").textContent =
    tokens === 0
      ? "This project has no texts yet. Add some: they make the guesses better, and show which words are missing."
      : `Your words explain ${share(attested + guessed)} of ${count(tokens, "token")}: ${share(attested)} by attested forms, and ${share(guessed)} by guesses.`;
  const items = proposals.slice(0, MOST_PROPOSALS).map((proposal) => {
    const add = button(() => ((add.disabled = true), addWord(table, proposal)), "Add ", element("b", "", own(proposal.lemma)));
    const forms = proposal.forms.map(({ form, tags, tokens }) => {
      const link = button(() => showLines(table, form), own(form), " ", small(own(tags), ` ×${tokens}`));
      link.className = "link";
      return link;
    });
    return element("li", "actions", add, ...forms);
  });
  byId("proposals").replaceChildren(...(items.length > 0 ? [element("h3", "", "The commonest words that are not explained"), element("ul", "", ...items)] : []));
}

/**
 * @param {Table} table
 * @param {Proposal} proposal
 * @returns {void}
 */
function addWord(table, { lemma, pos }) {
  const word = table.newWordID();
  const needsPart = table.detailFor("pos") !== undefined || Object.keys(table.view.paradigms).filter((name) => !name.startsWith("\n")).length > 1;
  table.change([{ word, column: HEADING, text: lemma }, ...(pos && needsPart ? table.withDetail(word, "pos", "pos", pos) : [])]);
}

/**
 * @param {Table} table
 * @param {string} form
 * @returns {void}
 */
function showLines(table, form) {
  inputById("concordance-word").value = form;
  post("workbench/concordance", { project: table.view.project, form }).then((/** @type {Hit[]} */ hits) => {
    if (inputById("concordance-word").value.trim() !== form) return;
    const lines = hits.map(({ before, word, after }) => Object.assign(element("p", "", before, element("mark", "", word), after), { dir: "auto" }));
    byId("concordance").replaceChildren(...(lines.length > 0 ? lines : [element("p", "", "No line of the texts has ", own(form), ".")]));
    byId("concordance").scrollIntoView({ block: "nearest" });
  }, warn);
}
