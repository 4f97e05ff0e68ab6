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
