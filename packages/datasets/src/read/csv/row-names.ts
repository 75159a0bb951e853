import { kindOfText } from "../cells/read-cell.js";
import { holdsValues } from "../grid/find-header.js";
import type { Row } from "../grid/row.js";
import type { ReadOptions } from "../read-options.js";

/** R quotes the header's names and the rows' names, unless it is told not to. */
const QUOTED = /^"[^\r\n]*"\r?\n"/;
/** A comma that may belong to a cell: a decimal mark, or one in a phrase. */
const COMMA_IN_CELL = /(?:^|,)-?\d+,\d+(?:,|$)|, /;

/**
 * R's write.table puts no cell above its row names, so its header is one cell short. A title, a
 * delimiter that ends each line or one that is inside a cell can look the same.
 */
export function hasRowNames(
  [header, ...body]: readonly Row[],
  head: string,
  delimiter: string,
  options: ReadOptions,
): boolean {
  if (header?.line !== 1 || body[0]?.line !== 2 || options.header === false) return false;
  // A row of another length further down gets a message of its own.
  const rows = body.filter(({ length }) => length === header.length + 1);
  if (rows[0] !== body[0] || 2 * rows.length <= body.length) return false;
  const names = new Set(rows.map((row) => row.text(0)));
  if (names.size < rows.length || names.has("")) return false;
  const isSecondHeader = rows[0]
    .texts()
    .some(
      (text, j) => kindOfText(text, options) === "string" && holdsValues(rows.slice(1), j, options),
    );
  if (isSecondHeader || rows.every(({ span, length }) => span < length)) return false;
  if (QUOTED.test(head)) return true;

  if (header.length === 1 && delimiter !== "\t") return false;
  if (!header.texts().every((text) => kindOfText(text, options) === "string")) return false;
  const lines = head.split(/\r\n?|\n/).slice(1, 1 + rows.length);
  return delimiter !== "," || !lines.every((line) => COMMA_IN_CELL.test(line));
}
