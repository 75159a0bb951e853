// Contributions for a model whose outputs are not a sum of its members' own contributions.
import { Matrix } from "@sepal/linalg";
import type { Contributions } from "../contract/definition.js";
import type { FeatureColumn } from "../data/features.js";
import { softmaxRows } from "./softmax.js";

/** Gives each row's outputs, and leaves its argument as it is. */
export type Link = (inputs: Matrix) => Matrix;

/** Contributions that add up to the outputs themselves. */
export type Shares = Pick<Contributions, "base" | "values">;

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

/** For outputs that no column moves. */
export function constantContributions(
  { scale, base }: Omit<Contributions, "values">,
  { rows, cols }: Pick<Matrix, "rows" | "cols">,
): Contributions {
  return { scale, base, values: Array.from(base, () => new Matrix(rows, cols)) };
}

/** No contributions yet, with the base that a link makes of its own. */
export function emptyShares(
  base: ArrayLike<number>,
  link: Link,
  rows: number,
  cols: number,
): Shares {
  const outputs = link(new Matrix(1, base.length, Float64Array.from(base))).data;
  return constantContributions({ scale: "value", base: outputs }, { rows, cols });
}

/**
 * Rescales contributions by the slope of a link between their base and their sum. The link's inputs
 * move there one at a time, so the changes add up exactly. They do so in both orders, for half each.
 */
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
  const forwards = [...values.keys()];
  for (const order of [forwards, forwards.toReversed()]) {
    const current = new Matrix(
      rows,
      sums.cols,
      sums.data.map((_, at) => base[at % sums.cols]),
    );
    let before = link(current);
    for (const input of order) {
      for (let at = input; at < sums.data.length; at += sums.cols) current.data[at] = sums.data[at];
      const after = link(current);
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
      before = after;
    }
  }
  return shares;
}
