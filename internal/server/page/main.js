// Follows the server, and shows the part of the page that its state calls for.

import { Refusal, send } from "./api.js";
import { showBench } from "./bench.js";
import { byId, pause, showPart, unwarn, warn } from "./dom.js";
import { showLookup } from "./lookup.js";
import { listRecent, preview, setUpStart } from "./start.js";
import { Table } from "./table.js";

/** @type {Table | undefined} */
let table;
let session = "";

/**
 * @param {ServerState} state
 * @returns {void}
 */
function receive(state) {
  const isNew = state.session !== session;
  const isFirst = session === "";
  session = state.session;
  if (isNew) listRecent(state.recent ?? []);

  if (table && state.view && state.folder === table.folder) {
    table.update(state.view, isNew);
  } else if (table && isNew) {
    location.reload(); // Another table is open now. The browser asks first if edits are unsaved.
  } else if (state.view && state.folder) {
    table = new Table(state.folder, state.view);
    byId("back").hidden = false;
    showBench(table);
  } else if (isFirst && state.model) {
    showLookup(state.model, state.languages ?? []);
  } else if (isFirst && state.given) {
    void preview(state.given);
  } else if (isFirst) {
    showPart("start");
  }
}

/**
 * Asks for news without end. The server answers when it has some.
 * @returns {Promise<void>}
 */
async function follow() {
  let failure = "";
  for (;;) {
    try {
      const response = await send(`workbench?${new URLSearchParams({ session, since: String(table?.view.version ?? 0) })}`);
      receive(await response.json());
      unwarn(failure);
      failure = "";
    } catch (error) {
      failure = /** @type {Error} */ (error).message;
      if (!table?.failure) warn(failure);
      if (error instanceof Refusal && error.status < 500) return;
      await pause(1000);
    }
  }
}

byId("alert-close").addEventListener("click", () => warn(""));
byId("other").addEventListener("click", () => showPart("start"));
byId("back").addEventListener("click", () => showPart("bench"));
setUpStart(() => table && showPart("bench"));
void follow();
