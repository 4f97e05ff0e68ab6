// Inflects a word with a model that is served alone.

import { post } from "./api.js";
import { byId, element, own, percent, showPart, small, warn } from "./dom.js";

/**
 * @param {string[]} layout The columns that the model was trained on.
 * @param {string[]} languages
 * @returns {void}
 */
export function showLookup(layout, languages) {
  showPart("lookup");
  byId("language").replaceChildren(...languages.map((name) => new Option(name, name)));
  byId("language").hidden = languages.length === 0;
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
 * @param {Record<string, unknown>} request
 * @param {boolean} hasTags
 * @returns {Promise<void>}
 */
async function inflect({ language, ...word }, hasTags) {
  /** @typedef {{tags?: string, attested?: boolean, candidates: Candidate[]}[]} Predictions */
  /** @type {{cells?: Predictions, predictions?: Predictions}} */
  const answer = await (hasTags ? post("paradigm", { language, ...word }) : post("predict", { language, rows: [word] }));
  const rows = (answer.cells ?? answer.predictions ?? []).map(({ tags, attested, candidates: [best] }) => {
    const state = attested ? "attested" : best.probability > 0 ? percent(best.probability) : "";
    return element("tr", "", element("td", "detail", own(tags ?? "")), element("td", "", own(best.form)), element("td", "", small(state)));
  });
  byId("lookup-table").replaceChildren(element("table", "", ...rows));
}
