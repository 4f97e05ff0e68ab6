// The text in which spreadsheets pass a block of cells.

/**
 * Cuts it into rows of cells. A cell that holds a tab or a line break comes in quotes, with its own quotes
 * doubled. Any other quote is a letter.
 * @param {string} text
 * @returns {string[][]}
 */
export function readBlock(text) {
  const cell = /(?:"(?=[^"]*(?:""|[\t\r\n]))((?:[^"]|"")*)"|([^\t\r\n]*))(\t|\r\n|\r|\n|$)/y;
  /** @type {string[][]} */
  const rows = [];
  /** @type {string[]} */
  let row = [];
  while (cell.lastIndex < text.length || row.length > 0) {
    const [, quoted, bare, end] = /** @type {RegExpExecArray} */ (cell.exec(text));
    row.push(bare ?? quoted.replaceAll('""', '"'));
    if (end === "\t") continue;
    rows.push(row);
    row = [];
  }
  return rows;
}

/**
 * Reports whether a cell is one that Flexion wrote for a guess, as "? form (97%)", or a mark for a gap.
 * @param {string} text
 * @returns {boolean}
 */
export const isUnattested = (text) => /^\?(\s|$)/.test(text);

/**
 * Writes rows of cells. One that a spreadsheet would take for a formula gets an apostrophe, which a paste here drops.
 * @param {string[][]} rows
 * @returns {string}
 */
export function writeBlock(rows) {
  /** @type {(text: string) => string} */
  const write = (text) => (/["\t\r\n]/.test(text) ? `"${inert(text).replaceAll('"', '""')}"` : inert(text));
  return rows.map((row) => row.map(write).join("\t")).join("\n");
}

/** @type {(text: string) => string} */
const inert = (text) => text.replace(/^[=+@-]./, "'$&");

/** @type {(text: string) => string} */
export const unescaped = (text) => text.replace(/^'(?=[=+@-].)/, "");
