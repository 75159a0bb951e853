import { checkTableSize, limits, message, show, showList } from "@sepal/linalg";
import type { Table } from "../../table/table.js";
import type { ColumnReader } from "../cells/column-reader.js";
import { type Context, keepAsText } from "../cells/context.js";
import { kindOfText, type RawCell } from "../cells/read-cell.js";
import { TableReader } from "../cells/table-reader.js";
import { invalidFile } from "../source.js";
import { findHeader, holdsValues, type Layout } from "./find-header.js";
import { CellRow, isComment, type Row, usualLength } from "./row.js";

/** The rows that are looked at to find the layout. */
export const SAMPLE_ROWS = 100;
/** More lines of text than this below a table are not notes on it. */
const MOST_NOTES = 20;

/** Rows of cells with a table somewhere in them: a CSV file or a sheet. */
interface Grid {
  /** The first rows for which `isSampled` holds. */
  readonly sample: readonly Row[];
  /** A guess, which is better too high than too low, or 0. */
  readonly expectedRows: number;
  /** Visits every row, from the top. */
  scan(visit: (row: Row) => void): Promise<void> | void;
  readonly isSpent?: () => boolean;
}

/** Whether a row has something in it that the options do not leave out. */
export function isSampled(row: Row, { options: { header, skipLines } }: Context): boolean {
  const isAboveHeader = typeof header === "number" && row.line < header;
  return row.filled > 0 && !isAboveHeader && !skipLines?.includes(row.line);
}

/** Reads rows that are already in memory. */
export function readRows(rows: readonly (readonly RawCell[])[], context: Context): Promise<Table> {
  const scan = (visit: (row: Row) => void): void => {
    for (const [i, cells] of rows.entries()) {
      const row = new CellRow(cells, i + 1);
      if (row.filled > 0) visit(row);
    }
  };
  const sample: Row[] = [];
  for (let i = 0; i < rows.length && sample.length < SAMPLE_ROWS; i++) {
    const row = new CellRow(rows[i], i + 1);
    if (isSampled(row, context)) sample.push(row);
  }
  return readGrid({ sample, expectedRows: rows.length, scan }, { ...context, isGrid: true });
}

export async function readGrid(grid: Grid, context: Context): Promise<Table> {
  const layout = findHeader(grid.sample, context);
  const { header, body } = layout;
  // NumPy writes its header as a comment.
  const names = header?.texts().map((name, j) => (j === 0 ? name.replace(/^# (?!of )/, "") : name));
  const width = names?.length ?? usualLength(body);
  const begin = (expectedRows: number): TableReader =>
    new TableReader(names ?? new Array(width).fill(""), { ...context, expectedRows }, header?.line);
  const table = begin(Math.min(grid.expectedRows, mostRows(width)));

  // A rehearsal on the sample finds nearly every column of text, which saves a second pass.
  const rehearsal = begin(body.length).columns;
  const rehearsed = new Body(layout, rehearsal, context);
  for (const row of body) rehearsed.add(row);
  for (const [j, column] of table.columns.entries()) column.learnFrom(rehearsal[j]);

  const pass = async (columns: readonly (ColumnReader | undefined)[]): Promise<Body> => {
    const rows = new Body(layout, columns, context);
    await grid.scan((row) => rows.add(row));
    return rows;
  };
  // A file that looks too long is counted first, so that refusing it takes no memory.
  if (grid.expectedRows > mostRows(width)) await pass(table.columns.map(() => undefined));
  const rows = await pass(table.columns);
  const again = table.columns.map((column) => (column.needsRereading() ? column : undefined));
  const late = again.find(Boolean);
  if (late) {
    if (grid.isSpent?.()) {
      throw invalidFile(
        message`Column ${show(late.name)} turns out to hold text, too far into the stream to read it again. ${keepAsText(late.name)}`,
        { columns: [late.name] },
      );
    }
    for (const column of again) column?.restartAsText();
    await pass(again);
  }
  if (rows.notes.length > 0) {
    const where = `${context.place}${rows.notes.length > 1 ? "s" : ""} ${showList(rows.notes)}`;
    context.warnings.push(`Comments, notes and repeats of the header are left out, in ${where}.`);
  }
  return table.finish(rows.count, header !== undefined);
}

function mostRows(width: number): number {
  return Math.min(limits.rows, Math.floor(limits.cells / width));
}

/** One pass over the rows below the header, which gives the columns those that are data. */
class Body {
  count = 0;
  readonly #columns: readonly (ColumnReader | undefined)[];
  readonly #context: Context;
  readonly #layout: Layout;
  readonly #firstLine: number;
  /** A row may leave off the empty columns beyond these. */
  readonly #usedWidth: number;
  readonly #mostRows: number;
  readonly #skipped: ReadonlySet<number>;
  readonly #startsWithValues: boolean;
  readonly #comments: number[] = [];
  /** Lone lines of text, which are notes if no data follows them. */
  #held: Row[] = [];
  #previousLine = 0;

  constructor(layout: Layout, columns: readonly (ColumnReader | undefined)[], context: Context) {
    const { header, body } = layout;
    this.#layout = layout;
    this.#columns = columns;
    this.#context = context;
    this.#firstLine = header ? (layout.rule ?? header).line + 1 : body[0].line;
    const regular = body.filter(({ length }) => length === columns.length);
    this.#usedWidth = Math.max(header?.span ?? 0, ...regular.map(({ span }) => span));
    this.#mostRows = mostRows(columns.length);
    this.#skipped = new Set(context.options.skipLines);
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

  add(row: Row): void {
    if (row.line < this.#firstLine || (this.#skipped.size > 0 && this.#skipped.has(row.line)))
      return;
    const width = this.#columns.length;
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
    return length >= this.#usedWidth && span <= this.#columns.length;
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
    if (isComment(row, this.#columns.length)) {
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
    if (++this.count > this.#mostRows) checkTableSize(this.count, this.#columns.length, "The file");
    this.#previousLine = row.line;
    row.feed(this.#columns);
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
