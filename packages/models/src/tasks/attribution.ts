// Contributions for a model whose outputs are not a sum of its members' own contributions.
import { Matrix } from "@sepal/linalg";
import type { Contributions } from "../contract/definition.js";
import type { FeatureColumn } from "../data/features.js";
import { softmaxRows } from "./softmax.js";

/** Gives each row's outputs, and leaves its argument as it is. */
export type Link = (inputs: Matrix) => Matrix;

/** Contributions that add up to the outputs themselves. */
export type Shares = Pick<Contributions, "base" | "values">;

/** A slope is taken over at least this share of its contributions' total size, or rounding would decide it. */
const LEAST_SPAN = 1e-5;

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

/** For each row, an input's sum, and the two points between which a link's slope is taken. */
function wayOf(base: number, { rows, cols, data }: Matrix): Float64Array[] {
  const [sums, from, to] = [0, 1, 2].map(() => new Float64Array(rows));
  for (let row = 0, cell = 0; row < rows; row++) {
    let sum = base;
    let size = 0;
    for (let col = 0; col < cols; col++, cell++) {
      sum += data[cell];
      size += Math.abs(data[cell]);
    }
    // Contributions that cancel still have their effects, so there the points move apart.
    const margin = Math.abs(sum - base) < LEAST_SPAN * size ? LEAST_SPAN * size : 0;
    sums[row] = sum;
    from[row] = base - margin;
    to[row] = sum + margin;
  }
  return [sums, from, to];
}

/**
 * Rescales contributions by the slope of a link between their base and their sum. The link's inputs
 * move there one at a time, so the changes add up. They do so in both orders, for half each.
 */
export function throughLink({ base, values }: Shares, link: Link): Shares {
  const [{ rows, cols }] = values;
  const width = values.length;
  const ways = values.map((own, input) => wayOf(base[input], own));
  const shares = emptyShares(base, link, rows, cols);
  const forwards = [...values.keys()];
  for (const order of [forwards, forwards.toReversed()]) {
    const current = new Matrix(rows, width);
    const move = (input: number, points: Float64Array): Matrix => {
      for (let row = 0; row < rows; row++) current.data[row * width + input] = points[row];
      return current;
    };
    for (const input of order) move(input, new Float64Array(rows).fill(base[input]));
    for (const input of order) {
      const [sums, from, to] = ways[input];
      const before = link(move(input, from));
      const after = link(move(input, to));
      move(input, sums);
      const own = values[input].data;
      for (let row = 0; row < rows; row++) {
        if (to[row] === from[row]) continue;
        for (const [output, { data }] of shares.values.entries()) {
          const at = row * after.cols + output;
          const slope = (after.data[at] - before.data[at]) / (to[row] - from[row]) / 2;
          for (let cell = row * cols; cell < (row + 1) * cols; cell++)
            data[cell] += slope * own[cell];
        }
      }
    }
  }
  return shares;
}
