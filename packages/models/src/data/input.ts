import {
  type Cell,
  type Column,
  checkTableSize,
  columnFromCells,
  columnFromRecords,
  type Frame,
  interleave,
  isFrame,
  Matrix,
  recordKeys,
  rowLength,
  SepalError,
  show,
} from "@sepal/linalg";
import { checkedFeatures, type FeatureColumn, type Features } from "./features.js";
import { withOneSpelling } from "./spellings.js";

/** Rows to learn from or to predict: a matrix, nested arrays, records, or a frame such as a `Table`. */
export type Input = Matrix | Frame | readonly ArrayLike<Cell>[] | readonly object[];

function unnamedColumns(count: number): FeatureColumn[] {
  const columns: FeatureColumn[] = [];
  for (let col = 0; col < count; col++) columns.push({ name: `x${col}`, kind: "number" });
  return columns;
}

function fromColumns(given: readonly Column[], rows: number, named: boolean): Features {
  const columns = given.map(withOneSpelling);
  const data = interleave(
    columns.map(({ values }) => values),
    rows,
  );
  const headers = columns.map(({ name, kind, categories, notation }) => ({
    name,
    kind,
    categories,
    notation,
  }));
  return checkedFeatures({ rows, data }, headers, named);
}

function fromArrays(rows: readonly ArrayLike<Cell>[]): Features {
  const cols = rowLength(rows);
  checkTableSize(rows.length, cols, "X");
  const headers = unnamedColumns(cols);
  const data = new Float64Array(rows.length * cols);
  for (let row = 0; row < rows.length; row++) {
    const cells = rows[row];
    for (let col = 0; col < cols; col++) {
      const cell = cells[col];
      if (typeof cell === "number") {
        data[row * cols + col] = cell;
        continue;
      }
      const columns = headers.map(({ name }, j) =>
        columnFromCells(name, rows.length, (i) => rows[i][j]),
      );
      return fromColumns(columns, rows.length, false);
    }
  }
  return checkedFeatures({ rows: rows.length, data }, headers, false);
}

/** Whether the rows are arrays, as against records. What is no list of rows is refused. */
export function holdsArrays(X: unknown): X is readonly ArrayLike<Cell>[] {
  if (Array.isArray(X))
    return typeof X[0] !== "object" || Array.isArray(X[0]) || ArrayBuffer.isView(X[0]);
  throw new SepalError(
    "invalid-input",
    `X must be a Matrix, a table, or an array of rows or records, not ${show(X)}.`,
  );
}

/** Checks and converts the rows to learn from. */
export function toFeatures(X: Input): Features {
  if (X instanceof Matrix) {
    checkTableSize(X.rows, X.cols, "X");
    return checkedFeatures(X, unnamedColumns(X.cols), false);
  }
  if (isFrame(X)) {
    checkTableSize(X.rowCount, X.columns.length, "X");
    return fromColumns(X.columns, X.rowCount, true);
  }
  if (holdsArrays(X)) return fromArrays(X);
  const names = recordKeys(X);
  checkTableSize(X.length, names.length, "X");
  return fromColumns(
    names.map((name) => columnFromRecords(X, name)),
    X.length,
    true,
  );
}
