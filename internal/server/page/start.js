// Choosing a project, the sample or an empty table.

import { post } from "./api.js";
import { askLines, byId, count, element, item, own, showPart, small, warn } from "./dom.js";

/** @type {() => void} */
let onOpened = () => {};

/**
 * @param {() => void} opened Is called once the server has opened a table.
 * @returns {void}
 */
export function setUpStart(opened) {
  onOpened = opened;
  byId("choose-sample").addEventListener("click", () => open({ sample: true }));
  byId("choose-empty").addEventListener("click", async () => {
    const [name] = await askLines("Start an empty table", "Give it a name.", "Start");
    if (name) open({ empty: name });
  });
}

/**
 * @param {object} request
 * @returns {void}
 */
function open(request) {
  post("workbench/open", request).then(onOpened, warn);
}

/**
 * @param {Recent[]} recent
 * @returns {void}
 */
export function showStart(recent) {
  showPart("start");
  byId("recent-part").hidden = recent.length === 0;
  const items = recent.map(({ folder, name, changed, words, edits }) => {
    const date = new Date(changed).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
    return item(() => open({ recent: folder }), element("b", "", own(name)), small(own(folder)), small(`${count(words, "word")} · ${count(edits, "change")} · ${date}`));
  });
  byId("recent").replaceChildren(...items);
}
