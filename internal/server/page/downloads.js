// The dialog that offers the exports, and says what each will hold.

import { download, send } from "./api.js";
import { answerOf, byId, count, element, inputById, own, small } from "./dom.js";

/** @typedef {import("./table.js").Table} Table */

/** Each one's name, its title, and what it holds beside the forms. */
const FORMATS = [
  ["xlsx", "Spreadsheet", "Your own copy, with every column"],
  ["html", "Conjugator", "One page for any computer or phone, with glosses"],
  ["lift", "LIFT", "For FLEx, with glosses, and all of a LIFT file that you opened"],
  ["paralex", "Paralex", "A data package, with glosses"],
  ["unimorph", "UniMorph", "A list, which cannot mark guesses"],
  ["lexc", "lexc", "For foma and HFST"],
  ["hunspell", "Hunspell", "A spelling dictionary"],
  ["oxt", "LibreOffice", "A spelling checker to install; it needs the language"],
];

/** These publish the details that are ticked. */
const WITH_DETAILS = ["html", "lift", "paralex"];

/** @returns {string[]} */
const ticked = () => [...byId("publish-details").querySelectorAll("input")].filter((box) => box.checked).map((box) => box.value);

/**
 * @param {Table} table
 * @returns {void}
 */
function listFormats(table) {
  const cells = [...table.words.values()].flatMap((word) => word.cells);
  const attested = cells.filter(({ kind }) => kind === "attested").length;
  const percents = cells.filter(({ kind }) => kind === "guessed").map(({ confidence }) => Math.min(Math.round(100 * (confidence ?? 0)), 99));
  const items = FORMATS.map(([value, title, holds]) => {
    const least = Number(inputById("least").value || (value === "unimorph" ? 1 : 0.9));
    const guesses = percents.filter((percent) => percent >= 100 * least).length;
    const details = WITH_DETAILS.includes(value) ? ticked().flatMap((name) => [", ", own(name)]) : [];
    const contents = small(holds, ...details, `: ${count(attested, "attested form")}, ${guesses.toLocaleString("en")} guessed`);
    return element("li", "", Object.assign(element("button", "", element("b", "", title), contents), { value }));
  });
  byId("formats").replaceChildren(...items);
}

/**
 * @param {import("./editor.js").Editor} editor
 * @returns {Promise<void>}
 */
export async function offerDownloads(editor) {
  const { table } = editor;
  const { queue, view } = table;
  editor.finish(false);
  const privates = view.details.filter(({ role }) => role !== "gloss" && role !== "pos");
  byId("publish").hidden = privates.length === 0;
  byId("publish-details").replaceChildren(
    ...privates.map(({ name }) => element("label", "check", Object.assign(element("input", ""), { type: "checkbox", value: name }), " ", own(name))),
  );
  /** @type {Imprint} */
  const imprint = await (await send(`workbench/imprint?${new URLSearchParams({ project: view.project })}`)).json();
  const settings = /** @type {const} */ (["language", "title", "credits"]);
  settings.forEach((name) => (inputById(`download-${name}`).value = imprint[name] ?? ""));
  inputById("download-labels").value = Object.entries(imprint.labels ?? {}).map(([tag, label]) => `${tag} = ${label}`).join("\n");
  byId("least").onchange = byId("publish").onchange = () => listFormats(table);
  listFormats(table);

  const format = await answerOf("downloads");
  if (format === "") return;
  await queue.send();
  if (queue.unsaved.length > 0) throw new Error(`Nothing was downloaded, since the file would lack your last edits. ${queue.failure}`);
  const query = new URLSearchParams({ format, min_confidence: inputById("least").value });
  settings.forEach((name) => query.set(name, inputById(`download-${name}`).value.trim()));
  inputById("download-labels").value.split("\n").forEach((line) => query.append("label", line.trim()));
  if (WITH_DETAILS.includes(format)) ticked().forEach((name) => query.append("details", name));
  await download(query);
}
