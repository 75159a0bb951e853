// New rows for a fitted model. Each cell is converted on its own, by its column's schema.
import {
  type Cell,
  checkTableSize,
  type Frame,
  interleave,
  isFrame,
  Matrix,
  recordAt,
  recordKeys,
  rowLength,
  SepalError,
  show,
  showList,
} from "@sepal/linalg";
import { ColumnConverter } from "./column-converter.js";
import {
  checkWidth,
  type Expected,
  expectedBy,
  isRequired,
  keyFinder,
  positionsAmong,
} from "./expected-columns.js";
import { checkedFeatures, describeColumn, type Features, featuresByColumn } from "./features.js";
import { holdsArrays, type Input } from "./input.js";
import type { InputShape } from "./schema.js";

/** In fewer rows, a pass over each column costs more than one over a copy of them all. */
const LONG_TABLE_ROWS = 256;

type Converters = (col: number) => ColumnConverter;

function fromFrame(
  { rowCount, columns }: Frame,
  named: boolean,
  expected: Expected,
  converter: Converters,
): Float64Array[] {
  const names = columns.map(({ name }) => name);
  const isInOrder = !named || expected.names.every((name, col) => name === names[col]);
  if (!named && rowCount > 0) checkWidth(columns.length, expected);
  const positions = isInOrder ? undefined : positionsAmong(names, expected, true);
  return expected.columns.map(({ unused }, col) => {
    const given = columns[positions?.[col] ?? col];
    if (given && !unused) return converter(col).convertAll(given);
    return new Float64Array(rowCount).fill(unused ? 0 : Number.NaN);
  });
}

function fromArrays(
  rows: readonly ArrayLike<Cell>[],
  expected: Expected,
  converter: Converters,
): Float64Array {
  const { columns, isPlain } = expected;
  const cols = columns.length;
  if (rows.length > 0) checkWidth(rowLength(rows), expected);
  const data = new Float64Array(rows.length * cols);
  for (let row = 0; row < rows.length; row++) {
    const cells = rows[row];
    for (let col = 0; col < cols; col++) {
      const cell = cells[col];
      if (typeof cell === "number" && isPlain[col] && cell * 0 === 0) data[row * cols + col] = cell;
      else if (!columns[col].unused) data[row * cols + col] = converter(col).convert(cell, row);
    }
  }
  return data;
}

/** A matrix holds booleans and dates as a table stores them, so only other columns are converted. */
function fromMatrix(X: Matrix, expected: Expected, converter: Converters): Float64Array {
  if (X.rows > 0) checkWidth(X.cols, expected);
  let { data } = X;
  expected.columns.forEach(({ kind, unused }, col) => {
    if (!unused && (expected.isPlain[col] || kind === "boolean" || kind === "date")) return;
    // The caller's own matrix is not ours to change.
    if (data === X.data) data = data.slice();
    for (let row = 0, cell = col; row < X.rows; row++, cell += X.cols)
      data[cell] = unused ? 0 : converter(col).convert(data[cell], row);
  });
  return data;
}

function refuseRecord(row: number, fault: string, columns: readonly string[]): never {
  throw new SepalError("missing-column", `Row index ${row} needs ${fault}.`, {
    rows: [row],
    columns,
  });
}

/** Each record is matched by its own keys, so that its answer does not depend on the others. */
function fromRecords(
  records: readonly object[],
  named: boolean,
  expected: Expected,
  converter: Converters,
): Float64Array {
  const { columns, isPlain } = expected;
  const names = named ? expected.names : recordKeys(records);
  const cols = columns.length;
  checkWidth(names.length, expected);
  const data = new Float64Array(records.length * cols);
  let isChecked = false;
  const keysFor = keyFinder(expected);
  for (let row = 0; row < records.length; row++) {
    const record = recordAt(records, row);
    if (!named && !columns[0].verbatim && `${Object.keys(record)}` !== `${names}`)
      refuseRecord(row, `the keys ${showList(names)}, in that order`, names);
    let keys: (string | undefined)[] | undefined;
    for (let col = 0; col < cols; col++) {
      if (columns[col].unused) continue;
      let cell = record[names[col]];
      if (typeof cell === "number" && isPlain[col]) {
        data[row * cols + col] = cell;
        continue;
      }
      if (!Object.hasOwn(record, names[col])) {
        keys ??= named ? keysFor(record) : [];
        const key = keys[col];
        cell = key === undefined ? null : record[key];
        if (key === undefined && isRequired(columns[col])) {
          // This throws if no record has some keys, with the names of all of those.
          if (!isChecked && named) positionsAmong(recordKeys(records), expected, true);
          isChecked = true;
          // A model of format version 1 does not know which keys its training records left out.
          if (!columns[col].verbatim)
            refuseRecord(row, `the key ${show(names[col])}. Use null for a missing value`, [
              names[col],
            ]);
        }
      }
      data[row * cols + col] = converter(col).convert(cell, row);
    }
  }
  return data;
}

/**
 * Checks and converts `X` for a fitted model: its columns, in its order, of its kinds. A column that
 * it does not use may be left at 0, or for text at the empty text.
 */
export function matchInput(X: Input, shape: InputShape): Features {
  const expected = expectedBy(shape);
  const { named } = shape;
  const cols = shape.columns.length;
  const isMatrix = X instanceof Matrix;
  if (isMatrix && expected.arePlain && X.cols === cols) {
    checkTableSize(X.rows, cols, "X");
    return checkedFeatures(X, shape.columns, named);
  }
  const isArrays = !isMatrix && !isFrame(X) && holdsArrays(X);
  const rows = isMatrix ? X.rows : isFrame(X) ? X.rowCount : X.length;
  checkTableSize(rows, cols, "X");
  const converters: ColumnConverter[] = [];
  const converter = (col: number): ColumnConverter =>
    (converters[col] ??= new ColumnConverter(expected.columns[col], () =>
      describeColumn(shape, col),
    ));
  let data: Float64Array | Float64Array[];
  if (isMatrix) data = fromMatrix(X, expected, converter);
  else if (isFrame(X)) data = fromFrame(X, named, expected, converter);
  else if (isArrays) data = fromArrays(X as ArrayLike<Cell>[], expected, converter);
  else data = fromRecords(X, named, expected, converter);
  const columns = expected.hasText
    ? shape.columns.map((column, col) => {
        if (column.kind !== "string") return column;
        return {
          ...column,
          categories: expected.columns[col].unused ? [""] : converter(col).categories,
        };
      })
    : shape.columns;
  if (Array.isArray(data)) {
    if (rows >= LONG_TABLE_ROWS) return featuresByColumn(data, columns, named);
    data = interleave(data, rows);
  }
  return checkedFeatures({ rows, data }, columns, named);
}
