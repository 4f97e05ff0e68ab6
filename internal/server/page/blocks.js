// Copying and pasting blocks of cells.

import { isUnattested, readBlock, unescaped, writeBlock } from "./clipboard.js";
import { count, percent, warn } from "./dom.js";
import { HEADING } from "./table.js";

/** @typedef {import("./grid.js").Grid} Grid */

/**
 * In a block, a guess is marked as in a file, so that pasting it back accepts nothing.
 * @param {Grid} grid
 * @returns {string}
 */
export function copy({ table, selection, isRange }) {
  /** @type {(place: Place) => string} */
  const textAt = (place) => {
    const cell = table.cell(place);
    return cell?.kind === "guessed" && isRange ? `? ${cell.text} (${percent(cell.confidence ?? 0)})` : (cell?.text ?? table.content(place).text);
  };
  return writeBlock(selection.words.map((word) => selection.columns.map((column) => textAt({ word, column }))));
}

/**
 * Pastes from the selection's first cell on. An empty cell leaves what is there, and so does a guess. A row past the last is a new word.
 * @param {Grid} grid
 * @param {string} text
 * @returns {void}
 */
export function paste({ table, words, columns, selection }, text) {
  const top = words.indexOf(selection.words[0]);
  const left = columns.indexOf(selection.columns[0]);
  const rows = readBlock(text).map((row) => row.map((cell) => unescaped(cell.trim())));
  if (rows.some((row) => row.findLastIndex((cell) => cell !== "") + left >= columns.length)) {
    warn("Nothing was pasted, since the block goes beyond the last column. Add its columns first.");
    return;
  }
  /** @type {(Place & Content)[]} */
  const contents = rows.flatMap((row, i) => {
    const word = words[top + i] ?? table.newWordID();
    const cells = row.map((text, j) => ({ word, column: columns[left + j], text }));
    const filled = cells.filter(({ column, text }) => text !== "" && !isUnattested(text) && !(word === HEADING && column === HEADING));
    const needsWord = top + i >= words.length && filled.length > 0 && filled[0].column !== HEADING;
    return needsWord ? [{ word, column: HEADING, text: "", kind: /** @type {const} */ ("gap") }, ...filled] : filled;
  });
  table.change(contents);
  const skipped = rows.flat().filter(isUnattested).length;
  if (skipped > 0) warn(`The paste left out ${count(skipped, "cell")} with a ? in front, which marks a guess or a gap.`);
}
