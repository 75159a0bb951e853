import {
  type Cell,
  type Column,
  type ColumnKind,
  cellOf,
  checkTableSize,
  columnFromCells,
  columnFromRecords,
  type Frame,
  findColumns,
  isFrame,
  Matrix,
  recordKeys,
  rowLength,
  SepalError,
  show,
} from "@sepal/linalg";
import { checkedFeatures, describeColumn, type FeatureColumn, type Features } from "./features.js";

/** Rows to learn from or to predict: a matrix, nested arrays, records, or a frame such as a `Table`. */
export type Input = Matrix | Frame | readonly ArrayLike<Cell>[] | readonly object[];

/** A column that a model was fitted on. */
export interface InputColumn {
  readonly name: string;
  readonly kind: ColumnKind;
}

/** What a model remembers of its input, so that prediction can replay it. */
export interface InputShape {
  readonly columns: readonly InputColumn[];
  /** Whether the columns had names. If so, they are matched by name. */
  readonly named: boolean;
}

/** Rows copied between looks at each column, so that the rows being filled stay in the cache. */
const ROW_BLOCK = 128;

function unnamedColumns(count: number): FeatureColumn[] {
  const columns: FeatureColumn[] = [];
  for (let col = 0; col < count; col++) columns.push({ name: `x${col}`, kind: "number" });
  return columns;
}

function fromColumns(columns: readonly Column[], rows: number, named: boolean): Features {
  const cols = columns.length;
  const data = new Float64Array(rows * cols);
  for (let start = 0; start < rows; start += ROW_BLOCK) {
    const end = Math.min(rows, start + ROW_BLOCK);
    for (let col = 0; col < cols; col++) {
      const { values } = columns[col];
      for (let row = start; row < end; row++) data[row * cols + col] = values[row];
    }
  }
  const headers = columns.map(({ name, kind, categories }) => ({ name, kind, categories }));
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

function fromNamed(
  names: readonly string[],
  rows: number,
  columnAt: (index: number) => Column,
  wanted: readonly InputColumn[] | undefined,
): Features {
  checkTableSize(rows, (wanted ?? names).length, "X");
  if (!wanted)
    return fromColumns(
      names.map((_, index) => columnAt(index)),
      rows,
      true,
    );
  const positions = findColumns(
    names,
    wanted.map(({ name }) => name),
  );
  const columns = positions.map((index, col) => ({ ...columnAt(index), name: wanted[col].name }));
  return fromColumns(columns, rows, true);
}

/** Checks and converts `X`. Of named columns, only the wanted ones are read. */
export function toFeatures(X: Input, wanted?: readonly InputColumn[]): Features {
  if (X instanceof Matrix) {
    checkTableSize(X.rows, X.cols, "X");
    return checkedFeatures(X, unnamedColumns(X.cols), false);
  }
  if (isFrame(X)) {
    const names = X.columns.map(({ name }) => name);
    return fromNamed(names, X.rowCount, (index) => X.columns[index], wanted);
  }
  if (!Array.isArray(X)) {
    throw new SepalError(
      "invalid-input",
      `X must be a Matrix, a table, or an array of rows or records, not ${show(X)}.`,
    );
  }
  if (typeof X[0] !== "object" || Array.isArray(X[0]) || ArrayBuffer.isView(X[0])) {
    return fromArrays(X);
  }
  const names = recordKeys(X);
  return fromNamed(names, X.length, (index) => columnFromRecords(X, names[index]), wanted);
}

export function shapeOf({ columns, named }: Features): InputShape {
  return { columns: columns.map(({ name, kind }) => ({ name, kind })), named };
}

/** Checks and converts `X` for a fitted model: its columns, in its order, of its kinds. */
export function matchInput(X: Input, { columns, named }: InputShape): Features {
  const features = toFeatures(X, named ? columns : undefined);
  if (features.rows === 0) return checkedFeatures(features, columns.map(emptyColumn), named);
  if (features.cols !== columns.length) {
    throw new SepalError(
      "shape-mismatch",
      `The model was fitted on ${columns.length} columns, but X has ${features.cols}.`,
    );
  }
  let { data } = features;
  const matched = columns.map((column, col) => {
    const { kind, categories } = features.columns[col];
    if (kind === column.kind) return categories ? { ...column, categories } : column;
    // The numbers may be the caller's own matrix, which is not ours to change.
    if (data === features.data) data = data.slice();
    return convertColumn(features, col, column, data);
  });
  return { ...features, data, columns: matched, named };
}

function emptyColumn(column: InputColumn): FeatureColumn {
  return column.kind === "string" ? { ...column, categories: [] } : column;
}

/**
 * A new file may by chance hold only digits in a column of text, or 0 and 1 for a boolean. Text is
 * never read as a number, though: `Number("")` is 0, and "1,5" is anyone's guess.
 */
function convertColumn(
  features: Features,
  col: number,
  wanted: InputColumn,
  target: Float64Array,
): FeatureColumn {
  const { rows, cols, data } = features;
  const given = features.columns[col];
  const cellAt = (row: number): Cell => cellOf(given, data[row * cols + col]);
  const isDate = given.kind === "date";
  for (let row = 0; row < rows; row++) {
    const cell = cellAt(row);
    if (cell === null || (typeof cell !== "string" && !isDate)) continue;
    throw new SepalError(
      "invalid-input",
      `The model was fitted on ${wanted.kind}s in ${describeColumn(features, col)}, but row index ${row} has ${show(cell)}. Convert it, or use null for a gap.`,
    );
  }
  if (wanted.kind !== "string") return wanted;
  const text = columnFromCells(wanted.name, rows, (row) => cellAt(row)?.toString());
  for (let row = 0; row < rows; row++) target[row * cols + col] = text.values[row];
  return { ...wanted, categories: text.categories ?? [] };
}
