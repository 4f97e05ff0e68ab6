// Inflects a word with a model that is served alone.

import { post } from "./api.js";
import { byId, element, own, percent, showPart, small, warn } from "./dom.js";

/**
 * @param {string[]} layout The columns that the model was trained on.
 * @returns {void}
 */
export function showLookup(layout) {
  showPart("lookup");
  const form = /** @type {HTMLFormElement} */ (byId("lookup-form"));
  form.querySelector("[name=source_tags]")?.toggleAttribute("hidden", !layout.includes("source-tags"));
  const hasTags = layout.some((column) => column.startsWith("tags"));
  form.querySelector("[name=tags]")?.toggleAttribute("hidden", !hasTags);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    warn("");
    inflect(Object.fromEntries(new FormData(form)), hasTags).catch(warn);
  });
}

/**
 * @param {object} word
 * @param {boolean} hasTags
 * @returns {Promise<void>}
 */
async function inflect(word, hasTags) {
  /** @typedef {{tags?: string, attested?: boolean, candidates: Candidate[]}[]} Predictions */
  /** @type {{cells?: Predictions, predictions?: Predictions}} */
  const answer = await (hasTags ? post("paradigm", word) : post("predict", { rows: [word] }));
  const rows = (answer.cells ?? answer.predictions ?? []).map(({ tags, attested, candidates: [best] }) => {
    const state = attested ? "attested" : best.probability > 0 ? percent(best.probability) : "";
    return element("tr", "", element("td", "detail", own(tags ?? "")), element("td", "", own(best.form)), element("td", "", small(state)));
  });
  byId("lookup-table").replaceChildren(element("table", "", ...rows));
}
