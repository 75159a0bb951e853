// Contributions for a model whose outputs are not a sum of its members' own contributions.
import { Matrix } from "@sepal/linalg";
import type { Contributions } from "../contract/definition.js";
import type { FeatureColumn, Features } from "../data/features.js";
import { softmaxRows } from "./softmax.js";

/** Gives each row's outputs, and leaves its argument as it is. */
export type Link = (inputs: Matrix) => Matrix;

/** Contributions that add up to the outputs themselves. */
export type Shares = Pick<Contributions, "base" | "values">;

/** A cell of each column, with text as its spelling. Null is a missing value. */
export type ReferenceRow = readonly (number | string | null)[];

/** Contributions whose sum is nearer 0 than this have no slope to share out. */
const LEAST_CHANGE = 1e-12;

export function originOf({ name, origin }: FeatureColumn): string {
  return origin ?? name;
}

/** For each feature, the input that it was made from. Undefined if a step such as `pca` mixed them. */
export function placesAmong(
  inputs: readonly FeatureColumn[],
  features: readonly FeatureColumn[],
): number[] | undefined {
  const positions = new Map(
    inputs.map((column, col) => [originOf(column), col] as const).reverse(),
  );
  const places = features.map((column) => positions.get(originOf(column)) ?? -1);
  return places.includes(-1) ? undefined : places;
}

function copyOf({ rows, cols, data }: Matrix): Matrix {
  return new Matrix(rows, cols, data.slice());
}

export const TO_OUTPUTS: Readonly<Record<Contributions["scale"], Link>> = {
  probability: copyOf,
  value: copyOf,
  logit: (logits) => softmaxRows(copyOf(logits)),
  log: ({ rows, cols, data }) => new Matrix(rows, cols, data.map(Math.exp)),
};

/**
 * Moves from a base row to each row, one column at a time, and reports what each move did to the
 * outputs. The moves add up exactly. It goes in both orders, so the caller halves each.
 */
function walk(
  base: ArrayLike<number>,
  ends: Matrix,
  link: Link,
  credit: (col: number, before: Matrix, after: Matrix) => void,
): void {
  const { rows, cols } = ends;
  const forwards = Array.from(base, (_, col) => col);
  for (const order of [forwards, forwards.toReversed()]) {
    const current = new Matrix(
      rows,
      cols,
      ends.data.map((_, cell) => base[cell % cols]),
    );
    let before = link(current);
    for (const col of order) {
      for (let cell = col; cell < current.data.length; cell += cols)
        current.data[cell] = ends.data[cell];
      const after = link(current);
      credit(col, before, after);
      before = after;
    }
  }
}

function emptyShares(base: ArrayLike<number>, link: Link, rows: number, cols: number): Shares {
  const outputs = link(new Matrix(1, base.length, Float64Array.from(base))).data;
  return { base: outputs, values: Array.from(outputs, () => new Matrix(rows, cols)) };
}

/** Rescales contributions by the slope of a link between their base and their sum. */
export function throughLink({ base, values }: Shares, link: Link): Shares {
  const [{ rows, cols }] = values;
  const sums = new Matrix(rows, values.length);
  for (const [input, { data }] of values.entries()) {
    for (let row = 0, cell = 0; row < rows; row++) {
      let sum = base[input];
      for (let col = 0; col < cols; col++) sum += data[cell++];
      sums.data[row * sums.cols + input] = sum;
    }
  }
  const shares = emptyShares(base, link, rows, cols);
  walk(base, sums, link, (input, before, after) => {
    const own = values[input].data;
    for (let row = 0; row < rows; row++) {
      const change = sums.data[row * sums.cols + input] - base[input];
      if (Math.abs(change) < LEAST_CHANGE) continue;
      for (const [output, { data }] of shares.values.entries()) {
        const at = row * after.cols + output;
        const slope = (after.data[at] - before.data[at]) / change / 2;
        for (let cell = row * cols; cell < (row + 1) * cols; cell++)
          data[cell] += slope * own[cell];
      }
    }
  });
  return shares;
}

/** For a model with no contributions of its own: what each column changes, against a typical row. */
export function againstReference(
  reference: ReferenceRow,
  features: Features,
  predict: (rows: Features) => Matrix,
): Shares {
  const columns = features.columns.map((column, col) => {
    const text = reference[col];
    const isNew = typeof text === "string" && !column.categories?.includes(text);
    return isNew ? { ...column, categories: [...(column.categories ?? []), text] } : column;
  });
  const base = reference.map((cell, col) =>
    typeof cell === "string"
      ? (columns[col].categories as string[]).indexOf(cell)
      : (cell ?? Number.NaN),
  );
  const mayHaveMissing = features.mayHaveMissing || reference.includes(null);
  const link: Link = ({ rows, data }) =>
    predict({ ...features, rows, data: data.slice(), columns, mayHaveMissing });
  return againstBase(base, new Matrix(features.rows, features.cols, features.data), link);
}

/** What each column changes in the outputs, on the way from a base row to each row. */
export function againstBase(base: ArrayLike<number>, ends: Matrix, link: Link): Shares {
  const { rows, cols } = ends;
  const shares = emptyShares(base, link, rows, cols);
  walk(base, ends, link, (col, before, after) => {
    for (const [output, { data }] of shares.values.entries()) {
      for (let row = 0, at = output; row < rows; row++, at += after.cols) {
        data[row * cols + col] += (after.data[at] - before.data[at]) / 2;
      }
    }
  });
  return shares;
}
