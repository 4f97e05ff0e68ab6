// Follows the server, and shows the part of the page that its state calls for.

import { post, send } from "./api.js";
import { leave, showBench } from "./bench.js";
import { byId, count, showPart, unwarn, warn } from "./dom.js";
import { showLookup } from "./lookup.js";
import { Queue, allWaiting } from "./queue.js";
import { preview, setUpReading } from "./reading.js";
import { setUpStart, showStart } from "./start.js";
import { Table } from "./table.js";

const RETRY_MILLISECONDS = 1000;

/** @type {Table | undefined} */
let table;
let session = "";
/** @type {(value?: unknown) => void} Ends the pause after a failure. */
let tryAgain = () => {};

/**
 * @param {Batch} batch
 * @returns {Promise<Receipt>}
 */
const deliver = ({ project, id, edits }) => post("workbench/edits", { project, id, edits: edits.map(({ edit }) => edit) });

/**
 * @param {ServerState} state
 * @returns {void}
 */
function receive(state) {
  const { view } = state;
  const isNew = state.session !== session;
  session = state.session;
  byId("saved").title = `Edits are kept in ${state.folder ?? "this browser"}`;
  if (view && !table) {
    table = new Table(new Queue(view.project, localStorage, deliver), session, view, sessionStorage);
    byId("back").hidden = false;
    showBench(table);
    tellOfOthers(view.project);
  } else if (view && view.project === table?.view.project) {
    table.update(session, view);
    if (isNew) showPart("bench");
  } else if (view) {
    leave(); // Another project is open now.
  } else if (isNew && state.model) {
    showLookup(state.model, state.languages ?? []);
  } else if (isNew && state.given) {
    void preview(state.given);
  } else if (isNew) {
    carryOn(state.recent ?? []);
  }
  void table?.queue.send();
}

/**
 * Opens the project that this page had, or one that has edits waiting. With none, the user chooses.
 * @param {Recent[]} recent
 * @returns {void}
 */
function carryOn(recent) {
  const wanted = table ? [table.view.project] : allWaiting(localStorage).map(({ project }) => project);
  const found = recent.find(({ project }) => wanted.includes(project));
  if (!found || !table) showStart(recent);
  if (found) post("workbench/open", { recent: found.folder }).catch(warn);
  else tellOfOthers("");
}

/**
 * @param {string} open The ID of the project that is open.
 * @returns {void}
 */
function tellOfOthers(open) {
  const others = allWaiting(localStorage).filter(({ project }) => project !== open);
  const titles = [...new Set(others.map(({ title }) => title))].join(", ");
  const edits = count(others.flatMap((batch) => batch.edits).length, "edit");
  if (others.length > 0) warn(`This browser keeps ${edits} to ${titles}. Open that, and they are saved.`);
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
      const state = await response.json();
      unwarn(failure);
      failure = "";
      receive(state);
    } catch (error) {
      failure = /** @type {Error} */ (error).message;
      if (!table?.queue.failure) warn(failure);
      await new Promise((resolve) => {
        setTimeout(resolve, RETRY_MILLISECONDS);
        tryAgain = resolve;
      });
    }
  }
}

byId("alert-close").addEventListener("click", () => warn(""));
byId("other").addEventListener("click", () => void send("workbench/recent").then(async (response) => showStart(await response.json()), warn));
byId("back").addEventListener("click", () => showPart("bench"));
addEventListener("hashchange", () => tryAgain()); // The address may have a new token.
setInterval(() => void table?.queue.send(), RETRY_MILLISECONDS);
setUpStart(() => table && showPart("bench"));
setUpReading(() => table && showPart("bench"));
void follow();
