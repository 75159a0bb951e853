import {
  type Column,
  cellOf,
  checkTableSize,
  columnFromCells,
  compareText,
  type Frame,
  interleave,
  Matrix,
  SepalError,
  show,
} from "@sepal/linalg";
import type { Value } from "./row.js";

export function cellsOf(column: Column): Value[] {
  const { values } = column;
  const cells = new Array<Value>(values.length);
  for (let i = 0; i < values.length; i++) cells[i] = cellOf(column, values[i]);
  return cells;
}

export function labelsOf(column: Column): Value[] {
  const name = show(column.name);
  if (column.kind === "date") {
    throw new SepalError(
      "invalid-input",
      `Column ${name} holds dates, which cannot be labels. Choose another target, or derive one.`,
      { columns: [column.name] },
    );
  }
  const labels = cellsOf(column);
  const first = labels.indexOf(null);
  if (first < 0) return labels;
  const others = labels.filter((label) => label === null).length - 1;
  const rest = others === 0 ? "" : ` and in ${others} more ${others === 1 ? "row" : "rows"}`;
  throw new SepalError(
    "invalid-input",
    `Column ${name} has no label at row index ${first}${rest}. Label every row, or filter out those without a label.`,
    { rows: [...labels.keys()].filter((row) => labels[row] === null), columns: [column.name] },
  );
}

export function takeRows({ rowCount, columns }: Frame, indices: ArrayLike<number>): Frame {
  const count = indices.length;
  checkTableSize(count, columns.length, "The table");
  for (let i = 0; i < count; i++) {
    if (!(Number.isInteger(indices[i]) && indices[i] >= 0 && indices[i] < rowCount)) {
      throw new SepalError(
        "invalid-input",
        `Row index ${show(indices[i])} is out of range: there are ${rowCount} rows.`,
      );
    }
  }
  const taken = columns.map((column) => {
    const source = column.values;
    const values = new Float64Array(count);
    for (let i = 0; i < count; i++) values[i] = source[indices[i]];
    return { ...column, values };
  });
  return { rowCount: count, columns: taken };
}

/** Numbers in the order of a column's cells: for text, each category's rank. */
function sortKeys({ values, categories }: Column): Float64Array {
  if (!categories) return values;
  const ranks = new Int32Array(categories.length);
  const codes = [...categories.keys()].sort((a, b) => compareText(categories[a], categories[b]));
  for (const [rank, code] of codes.entries()) ranks[code] = rank;
  return values.map((code) => (Number.isNaN(code) ? code : ranks[code]));
}

export function sortedRows(by: readonly Column[], rowCount: number, descending: boolean): number[] {
  const keys = by.map(sortKeys);
  const direction = descending ? -1 : 1;
  return Array.from({ length: rowCount }, (_, i) => i).sort((a, b) => {
    for (const key of keys) {
      if (key[a] < key[b]) return -direction;
      if (key[a] > key[b]) return direction;
      const missingLast = Number(Number.isNaN(key[a])) - Number(Number.isNaN(key[b]));
      if (missingLast !== 0) return missingLast;
    }
    return 0;
  });
}

export function fillMissing(
  columns: readonly Column[],
  value: Value,
  chosen?: readonly Column[],
): Column[] {
  const filler = columnFromCells("fill", 1, () => value);
  if (Number.isNaN(filler.values[0])) {
    throw new SepalError("invalid-input", `A missing value cannot be filled with ${show(value)}.`);
  }
  const targets = new Set(chosen ?? columns.filter(({ kind }) => kind === filler.kind));
  return columns.map((column) => {
    if (!targets.has(column)) return column;
    // A column with no value at all has no kind of its own to keep.
    if (column.kind !== filler.kind && !column.values.every(Number.isNaN)) {
      throw new SepalError(
        "invalid-input",
        `Column ${show(column.name)} holds ${column.kind}s, so its missing values cannot be filled with ${show(value)}.`,
        { columns: [column.name], value },
      );
    }
    const kept: Column = column.kind === filler.kind ? column : { ...filler, name: column.name };
    const categories = kept.categories && [
      ...new Set([...kept.categories, ...(filler.categories ?? [])]),
    ];
    const stored = categories?.indexOf(value as string) ?? filler.values[0];
    const values = column.values.map((cell) => (Number.isNaN(cell) ? stored : cell));
    return { ...kept, values, ...(categories && { categories }) };
  });
}

export function matrixOf({ rowCount, columns }: Frame): Matrix {
  const text = columns.find((column) => column.kind === "string");
  if (text) {
    throw new SepalError(
      "invalid-input",
      `A matrix holds numbers, but column ${show(text.name)} holds text. Drop it or encode it.`,
      { columns: [text.name] },
    );
  }
  const data = interleave(
    columns.map(({ values }) => values),
    rowCount,
  );
  return new Matrix(rowCount, columns.length, data);
}
