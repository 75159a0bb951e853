import { checkTableSize, limits, message, show } from "@sepal/linalg";
import type { ColumnReader } from "../cells/column-reader.js";
import type { Context } from "../cells/context.js";
import { kindOfText } from "../cells/read-cell.js";
import { invalidFile } from "../source.js";
import { holdsValues, type Layout } from "./find-header.js";
import { CellRow, isComment, type Row } from "./row.js";

/** More lines of text than this below a table are not notes on it. */
const MOST_NOTES = 20;

export function mostRows(width: number): number {
  return Math.min(limits.rows, Math.floor(limits.cells / width));
}

/** One pass over the rows below the header, which gives the columns those that are data. */
export class Body {
  count = 0;
  readonly columns: readonly (ColumnReader | undefined)[];
  readonly #context: Context;
  readonly #layout: Layout;
  readonly #firstLine: number;
  /** A row may leave off the empty columns beyond these. */
  readonly #usedWidth: number;
  readonly #mostRows: number;
  readonly #skipped: ReadonlySet<number>;
  /** The skipped lines that are still to come, the nearest last. */
  readonly #stops: number[];
  readonly #startsWithValues: boolean;
  readonly #comments: number[] = [];
  /** Lone lines of text, which are notes if no data follows them. */
  #held: Row[] = [];
  #previousLine = 0;

  constructor(layout: Layout, columns: readonly (ColumnReader | undefined)[], context: Context) {
    const { header, body } = layout;
    this.#layout = layout;
    this.columns = columns;
    this.#context = context;
    this.#firstLine = header ? (layout.rule ?? header).line + 1 : body[0].line;
    const regular = body.filter(({ length }) => length === columns.length);
    this.#usedWidth = Math.max(header?.span ?? 0, ...regular.map(({ span }) => span));
    this.#mostRows = mostRows(columns.length);
    this.#skipped = new Set(context.options.skipLines);
    this.#stops = [Number.POSITIVE_INFINITY, ...[...this.#skipped].sort((a, b) => b - a)];
    this.#startsWithValues = holdsValues(
      body.filter((row) => row.filled > 1),
      0,
      context.options,
    );
  }

  /** The lines that were taken as comments, repeats of the header or notes below the table. */
  get notes(): number[] {
    return [...this.#comments, ...this.#held.map(({ line }) => line)].sort((a, b) => a - b);
  }

  /** A row can repeat the header only if it has this name. */
  get lastName(): { column: number; text: string } | undefined {
    const { header } = this.#layout;
    if (!header || header.filled < 2) return undefined;
    return { column: header.span - 1, text: header.text(header.span - 1) };
  }

  /**
   * How many regular rows from this line on, and before which line, may go straight to the columns.
   * A regular row has a cell for each, of which two or more are filled, and does not repeat the header.
   */
  roomAt(line: number): { rows: number; stopLine: number } {
    while (this.#stops[this.#stops.length - 1] < line) this.#stops.pop();
    const stopLine = this.#stops[this.#stops.length - 1];
    const isOpen = line >= this.#firstLine && line < stopLine && this.#held.length === 0;
    return { rows: isOpen ? this.#mostRows - this.count : 0, stopLine };
  }

  tookRegular(rows: number, lastLine: number): void {
    this.count += rows;
    this.#previousLine = lastLine;
  }

  add(row: Row): void {
    if (row.line < this.#firstLine || (this.#skipped.size > 0 && this.#skipped.has(row.line)))
      return;
    const width = this.columns.length;
    // In a file of one column, a line that holds only "" is how a missing value is written.
    if (row.filled === 0 && (width > 1 || row.length > 1)) return;
    if (this.#repeatsHeader(row)) {
      this.#comments.push(row.line);
      return;
    }
    const isRegular = (row.filled > 1 || width === 1) && this.#fits(row);
    if (isRegular || !this.#setAside(row)) {
      if (this.#held.length > 0) for (const held of this.#held.splice(0)) this.#take(held);
      this.#take(row);
    }
  }

  #fits({ length, span }: Row): boolean {
    return length >= this.#usedWidth && span <= this.columns.length;
  }

  /** As happens where files have been joined end to end. */
  #repeatsHeader(row: Row): boolean {
    const { header } = this.#layout;
    if (!header || header.filled < 2 || row.span !== header.span) return false;
    const names = header.texts();
    for (let j = row.span - 1; j >= 0; j--) if (row.text(j) !== names[j]) return false;
    return true;
  }

  #setAside(row: Row): boolean {
    if (isComment(row, this.columns.length)) {
      this.#comments.push(row.line);
      return true;
    }
    const texts = row.texts();
    const isNarrow = row.span === 1 || row.length * 2 <= this.#usedWidth;
    const isText = kindOfText(texts[0], this.#context.options) === "string";
    if (!isNarrow || !isText || this.count === 0 || this.#held.length === MOST_NOTES) return false;
    const isSetApart = row.line > this.#previousLine + 1 || this.#held.length > 0;
    const readsAsNote = /: |^\(?\d+ (?:rows|records)\b/i.test(texts[0]);
    if (!(isSetApart || readsAsNote || this.#startsWithValues)) return false;
    this.#held.push(new CellRow(texts, row.line));
    return true;
  }

  #take(row: Row): void {
    if (!this.#fits(row)) throw this.#ragged(row);
    if (++this.count > this.#mostRows) checkTableSize(this.count, this.columns.length, "The file");
    this.#previousLine = row.line;
    row.feed(this.columns);
  }

  #ragged({ line, length, span }: Row): Error {
    const { place } = this.#context;
    const { header } = this.#layout;
    const width = this.#usedWidth;
    const name = header?.texts()[length] || `column${length + 1}`;
    const fault =
      length < width
        ? `so column ${show(name)} has none. Add the missing cells`
        : `so the cell in column ${span} belongs to none. Put quotes around any cell that holds the delimiter`;
    return invalidFile(
      message`There ${length === 1 ? "is 1 cell" : `are ${length} cells`} in ${place} ${line}, but ${header ? "the header has" : "the other rows have"} ${width}, ${fault}. ${{ option: "skipLines", value: line }} to leave it out. Set ${{ option: "delimiter" }} to the right character if cells are split in the wrong places.`,
      { rows: [this.count], ...(length < width && { columns: [name] }) },
    );
  }
}
