import {
  type ColumnHeader,
  type ErrorDetails,
  findColumns,
  interleave,
  type MatrixData,
  SepalError,
  selectColumns,
  selectRows,
  show,
} from "@sepal/linalg";
import { flawsOf } from "#passes";
import { HAS_INFINITY } from "./passes/passes.wasm.js";
import { pick } from "./rows.js";
import { reserveFloats } from "./slab.js";

export interface FeatureColumn extends ColumnHeader {
  /** The user's column that this one was made from, where that has another name. */
  readonly origin?: string;
}

/**
 * `X` as estimators see it: checked, row after row in one array, never infinite, and never changed.
 * Text is held as codes into its column's `categories`. These differ from call to call, so a model
 * remembers the texts and not the codes.
 */
export interface Features extends MatrixData {
  readonly columns: readonly FeatureColumn[];
  /** False where the columns came without names, and are called x0, x1 and so on. */
  readonly named: boolean;
  /** False promises that no value is NaN. */
  readonly mayHaveMissing: boolean;
  /** Each row's index in the user's input, where this is a selection of it. */
  readonly rowIds?: Int32Array;
  /** The same values, an array for each column, where `data` is only made if it is asked for. */
  readonly byColumn?: readonly Float64Array[];
}

/** How a message names a column. */
export function describeColumn(
  { columns, named }: Pick<Features, "columns" | "named">,
  col: number,
): string {
  return named ? `column ${show(columns[col].name)} (index ${col})` : `column index ${col}`;
}

/** How a message names the cell at an index of `data`. */
export function describeCell(features: Features, cell: number): string {
  const row = Math.floor(cell / features.cols);
  return `row index ${features.rowIds?.[row] ?? row}, ${describeColumn(features, cell % features.cols)}`;
}

/** The row and column of the cell at an index of `data`, for an error's details. */
export function placeOf({ cols, columns, rowIds }: Features, cell: number): ErrorDetails {
  const row = Math.floor(cell / cols);
  return { rows: [rowIds?.[row] ?? row], columns: [columns[cell % cols].name] };
}

/** Features from numbers that have not been checked yet. */
export function checkedFeatures(
  { rows, data }: Pick<MatrixData, "rows" | "data">,
  columns: readonly FeatureColumn[],
  named: boolean,
  rowIds?: Int32Array,
): Features {
  const flaws = flawsOf(data);
  const mayHaveMissing = flaws > 0;
  const features = { rows, cols: columns.length, data, columns, named, mayHaveMissing, rowIds };
  if (!(flaws & HAS_INFINITY)) return features;
  const cell = data.findIndex((value) => Math.abs(value) === Number.POSITIVE_INFINITY);
  throw new SepalError(
    "invalid-input",
    `X has infinity at ${describeCell(features, cell)}. Replace it with a number, or with NaN for a missing value.`,
    placeOf(features, cell),
  );
}

/** `checkedFeatures` for a long table's columns. Trees read those, and a copy takes as long as they do. */
export function featuresByColumn(
  values: readonly Float64Array[],
  columns: readonly FeatureColumn[],
  named: boolean,
): Features {
  const rows = values[0].length;
  const flaws = values.reduce((found, column) => found | flawsOf(column), 0);
  let data: Float64Array | undefined;
  const features = {
    rows,
    cols: columns.length,
    get data(): Float64Array {
      data ??= interleave(values, rows);
      return data;
    },
    columns,
    named,
    mayHaveMissing: flaws > 0,
  };
  if (flaws & HAS_INFINITY) return checkedFeatures(features, columns, named);
  // Not enumerable, so that a copy with other data does not have it.
  return Object.defineProperty(features, "byColumn", { value: values });
}

/** Arithmetic on booleans or dates gives plain numbers. */
export function asNumbers(column: FeatureColumn): FeatureColumn {
  return column.kind === "boolean" || column.kind === "date"
    ? { ...column, kind: "number" }
    : column;
}

/** What a transformer returns: new values for the same rows, under the same names by default. */
export function withValues(
  source: Features,
  data: Float64Array,
  columns: readonly FeatureColumn[] = source.columns.map(asNumbers),
): Features {
  return checkedFeatures({ rows: source.rows, data }, columns, source.named, source.rowIds);
}

export function takeRows(features: Features, rows: Int32Array): Features {
  const { cols, rowIds } = features;
  const { data } = selectRows(features, rows, reserveFloats(rows.length * cols));
  const ids = rowIds ? rows.map((row) => rowIds[row]) : rows;
  return { ...features, rows: rows.length, data, rowIds: ids };
}

export function takeColumns(features: Features, cols: ArrayLike<number>): Features {
  const columns = pick(features.columns, cols);
  const { data } = selectColumns(features, cols, reserveFloats(features.rows * cols.length));
  return { ...features, cols: columns.length, data, columns };
}

/** What an estimator takes beyond complete numbers. `gaps` are missing values. The rest is refused. */
export interface Accepts {
  readonly gaps?: boolean;
  readonly text?: boolean;
  readonly weights?: boolean;
}

/** For a composite, whose members refuse what they cannot use. */
export const ACCEPTS_ALL: Accepts = { gaps: true, text: true, weights: true };

export function checkAccepted(features: Features, kind: string, accepts: Accepts = {}): void {
  const { columns } = features;
  // Not `findIndex`, which on a model's frozen columns takes as long as predicting a row.
  for (let col = 0; col < columns.length && !accepts.text; col++) {
    if (columns[col].kind !== "string") continue;
    throw new SepalError(
      "invalid-input",
      `${kind} needs numbers, but ${describeColumn(features, col)} holds text. Put autoPrepare() before it in a pipeline, or leave the column out.`,
      { columns: [columns[col].name] },
    );
  }
  if (features.mayHaveMissing && !accepts.gaps && flawsOf(features.data)) {
    const missing = features.data.findIndex(Number.isNaN);
    throw new SepalError(
      "invalid-input",
      `${kind} cannot use missing values, and there is one at ${describeCell(features, missing)}. Put imputer() or autoPrepare() before it in a pipeline.`,
      placeOf(features, missing),
    );
  }
}

/** The positions of columns that are given by name or by index. */
export function findFeatures({ columns }: Features, keys: readonly (string | number)[]): number[] {
  const names = keys.filter((key) => typeof key === "string");
  const found = findColumns(
    columns.map(({ name }) => name),
    names,
  ).values();
  return keys.map((key) => {
    if (typeof key === "string") return found.next().value as number;
    if (key < columns.length) return key;
    throw new SepalError(
      "missing-column",
      `There is no column index ${key}: there are ${columns.length} columns.`,
    );
  });
}
