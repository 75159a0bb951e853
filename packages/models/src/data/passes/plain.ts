// What every fit asks of a whole table, as plain loops. A browser gets only these, to keep a page
// small. `quick.ts` gives the same bits.
import type { MatrixData } from "@sepal/linalg";
import { HAS_INFINITY, HAS_MISSING, MISSING, PAIR_CELLS, SQUARES, SUM } from "./passes.wasm.js";

interface WeightedRows {
  readonly features: MatrixData & { readonly mayHaveMissing: boolean };
  readonly labels?: Int32Array;
  readonly weights?: Float64Array;
}

/** `HAS_MISSING` and `HAS_INFINITY`, as far as the values have them. */
export function flawsOf(data: Float64Array): number {
  let flaws = 0;
  for (let cell = 0; cell < data.length; cell++) {
    if (data[cell] * 0 !== 0) flaws |= Number.isNaN(data[cell]) ? HAS_MISSING : HAS_INFINITY;
  }
  return flaws;
}

/** How many codes there are, if labels are quickly seen to be all of 0, 1, 2 and so on. Otherwise 0. */
export function countLabelCodes(_labels: ArrayLike<unknown>): number {
  return 0;
}

/** Where a column's pivot is among the sums, which the kernel's `PAIR_CELLS` describes. */
export function pivotAt(code: number, col: number, cols: number): number {
  return (code * ((cols + 1) >> 1) + (col >> 1)) * PAIR_CELLS + (col & 1);
}

/** Adds rows to the sums of their classes. A pivot that is NaN becomes the first value that is met. */
export function addMoments(
  { features: { rows, cols, data }, labels, weights }: WeightedRows,
  sums: Float64Array,
  classWeights: Float64Array,
): void {
  for (let row = 0; row < rows; row++) {
    const weight = weights ? weights[row] : 1;
    if (weight === 0) continue;
    const code = labels ? labels[row] : 0;
    classWeights[code] += weight;
    for (let col = 0; col < cols; col++) {
      const at = pivotAt(code, col, cols);
      const value = data[row * cols + col];
      const deviation = value - sums[at];
      if (!Number.isNaN(deviation)) {
        sums[at + SUM] += weight * deviation;
        sums[at + SQUARES] += weight * deviation * deviation;
      } else if (Number.isNaN(value)) sums[at + MISSING] += weight;
      else sums[at] = value;
    }
  }
}
