// Predictions as text, in chunks, so that a million rows are never one string.
import { Table } from "@sepal/datasets";
import {
  type Cell,
  type Column,
  cellOf,
  columnFromCells,
  type Matrix,
  printable,
} from "@sepal/linalg";
import type { Label } from "@sepal/models";
import { percent } from "./percent.js";

const CHUNK_CELLS = 1 << 15;
/** CSV has probabilities to six decimals. */
const CSV_SCALE = 1e6;

export interface Predictions {
  readonly classes: readonly Label[];
  readonly labels: readonly Label[];
  readonly probabilities: Matrix;
  /** The columns of the input that go into the output. */
  readonly kept: Table;
}

/** Ranges of rows. There is one even for no rows, so that a header is still written. */
function* ranges({ rows, cols }: Matrix): Generator<[start: number, end: number]> {
  const step = Math.ceil(CHUNK_CELLS / cols);
  for (let start = 0; start < Math.max(rows, 1); start += step) {
    yield [start, Math.min(rows, start + step)];
  }
}

/** A column of output, whose text cannot steer a terminal. */
function safeColumn(name: string, rows: number, cellAt: (row: number) => Cell): Column {
  const column = columnFromCells(printable(name), rows, cellAt);
  return { ...column, categories: column.categories?.map(printable) };
}

/** The kept columns, the label, and a column of probabilities for each class. */
export function* csvChunks(predictions: Predictions): Generator<string> {
  const { classes, labels, probabilities, kept } = predictions;
  const { data, cols } = probabilities;
  const labelName = kept.columnNames.includes("label") ? "predicted label" : "label";
  for (const [start, end] of ranges(probabilities)) {
    const rowCount = end - start;
    const columns = [
      ...kept.columns.map((column) =>
        safeColumn(column.name, rowCount, (row) => cellOf(column, column.values[start + row])),
      ),
      safeColumn(labelName, rowCount, (row) => labels[start + row]),
      ...classes.map((label, col) =>
        safeColumn(
          `p(${label})`,
          rowCount,
          (row) => Math.round(data[(start + row) * cols + col] * CSV_SCALE) / CSV_SCALE,
        ),
      ),
    ];
    const csv = new Table({ rowCount, columns }).toCsv();
    yield start === 0 ? csv : csv.slice(csv.indexOf("\n") + 1);
  }
}

function jsonOf(value: unknown): string {
  return printable(JSON.stringify(value));
}

/** An array of `{ label, probabilities }`, and `kept` if there is any, with a line for each row. */
export function* jsonChunks(predictions: Predictions): Generator<string> {
  const { classes, labels, probabilities, kept } = predictions;
  const { data, cols } = probabilities;
  const keys = classes.map((label) => jsonOf(String(label)));
  const spellings = new Map(classes.map((label) => [label, jsonOf(label)]));
  const lineOf = (row: number): string => {
    const shares = keys.map((key, col) => `${key}:${data[row * cols + col]}`);
    const cells = kept.columns.map((column) => [column.name, cellOf(column, column.values[row])]);
    const more = cells.length > 0 ? `,"kept":${jsonOf(Object.fromEntries(cells))}` : "";
    return `{"label":${spellings.get(labels[row])},"probabilities":{${shares.join(",")}}${more}}`;
  };
  yield "[";
  for (const [start, end] of ranges(probabilities)) {
    let chunk = "";
    for (let row = start; row < end; row++) chunk += `${row > 0 ? "," : ""}\n${lineOf(row)}`;
    yield chunk;
  }
  yield "\n]\n";
}

/** One prediction, for a person to read: the label, then the classes from the likeliest down. */
export function textOf({ classes, labels, probabilities: { data } }: Predictions): string {
  const lines = [...classes.keys()]
    .sort((a, b) => data[b] - data[a])
    .map((col) => `${percent(data[col]).padStart(8)}  ${classes[col]}`);
  return [String(labels[0]), ...lines].map(printable).join("\n");
}
