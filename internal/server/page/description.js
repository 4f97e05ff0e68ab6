// The page that describes the language. The server writes it, as it does for flexion describe.

import { save, send } from "./api.js";
import { byId, inputById, showPart, warn } from "./dom.js";

/**
 * @param {import("./table.js").Table} table
 * @returns {void}
 */
export function setUpDescription(table) {
  const fetchPage = async () => {
    await table.queue.send();
    return (await send(`describe?format=html${inputById("attested-only").checked ? "&attested_only" : ""}`)).text();
  };
  const show = async () => {
    showPart("describe");
    byId("description").replaceChildren("Working it out…");
    const page = await fetchPage();
    // Its own style would break this page's policy, and describe.css has the same.
    const report = new DOMParser().parseFromString(page.slice(page.indexOf("<main>")), "text/html").querySelector(".report");
    byId("description").replaceChildren(report ?? "");
  };
  byId("to-describe").addEventListener("click", () => void show().catch(warn));
  byId("attested-only").addEventListener("change", () => void show().catch(warn));
  byId("save-description").addEventListener("click", () => {
    const name = `${table.view.name.replace(/\.[^.]*$/, "")}-description.html`;
    fetchPage().then((page) => save(new Blob([page]), name), warn);
  });
}
