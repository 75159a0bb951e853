import { message, show, showList } from "@sepal/linalg";
import type { Table } from "../../table/table.js";
import type { ColumnReader } from "../cells/column-reader.js";
import { type Context, keepAsText } from "../cells/context.js";
import type { RawCell } from "../cells/read-cell.js";
import { TableReader } from "../cells/table-reader.js";
import { invalidFile } from "../source.js";
import { Body, mostRows } from "./body.js";
import { findHeader } from "./find-header.js";
import { CellRow, type Row, usualLength } from "./row.js";

/** The rows that are looked at to find the layout. */
export const SAMPLE_ROWS = 100;

/** Rows of cells with a table somewhere in them: a CSV file or a sheet. */
interface Grid {
  /** The first rows for which `isSampled` holds. */
  readonly sample: readonly Row[];
  /** A guess, which is better too high than too low, or 0. */
  readonly expectedRows: number;
  /** Gives it every row, from the top. */
  scan(body: Body): Promise<void> | void;
  readonly isSpent?: () => boolean;
}

/** Whether a row has something in it that the options do not leave out. */
export function isSampled(row: Row, { options: { header, skipLines } }: Context): boolean {
  const isAboveHeader = typeof header === "number" && row.line < header;
  return row.filled > 0 && !isAboveHeader && !skipLines?.includes(row.line);
}

/** Reads rows that are already in memory. */
export function readRows(rows: readonly (readonly RawCell[])[], context: Context): Promise<Table> {
  const scan = (body: Body): void => {
    for (const [i, cells] of rows.entries()) {
      const row = new CellRow(cells, i + 1);
      if (row.filled > 0) body.add(row);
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
    await grid.scan(rows);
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
