import { SepalError, show } from "@sepal/linalg";
import { flawsOf } from "#passes";
import { checkIsArray } from "../data/rows.js";
import type { Task } from "../data/task.js";

export interface EncodedNumbers {
  /** Each row's value. All are finite. */
  readonly targets: Float64Array;
}

function refuse(value: unknown, row: number, name: string): never {
  const isMissing = value === null || value === undefined || Number.isNaN(value);
  const remedy = isMissing
    ? "Leave out the rows that have no value"
    : "Regression needs finite numbers. To predict a class, use a classifier such as gradientBoosting()";
  throw new SepalError(
    "invalid-input",
    `${name} has ${show(value)} at row index ${row}. ${remedy}.`,
    { rows: [row], value },
  );
}

/** Checks and copies a numeric target. `name` is what messages call it. */
export function encodeNumbers(y: ArrayLike<unknown>, name = "y"): Float64Array {
  checkIsArray(y, name);
  if (y instanceof Float64Array && !flawsOf(y)) return y.slice();
  const targets = new Float64Array(y.length);
  for (let row = 0; row < targets.length; row++) {
    if (!Number.isFinite(y[row])) refuse(y[row], row, name);
    targets[row] = y[row] as number;
  }
  return targets;
}

function decode(_: object, values: ArrayLike<number>): number[] {
  // Several times quicker than `Array.from`. An array that starts with a fraction is allocated once,
  // for doubles, and an empty one first for integers.
  const numbers = [0.5];
  numbers.length = values.length;
  for (let row = 0; row < numbers.length; row++) numbers[row] = values[row];
  return numbers;
}

/** The task of predicting a number. A model has one output, which is its answer. */
export const regression: Task<EncodedNumbers> = {
  name: "regression",
  encode: (y) => ({ targets: encodeNumbers(y) }),
  targetsOf: ({ targets }) => targets,
  withTargets: (_, targets: Float64Array) => ({ targets }),
  strataOf: ({ targets }) => ({ codes: new Int32Array(targets.length), count: 1 }),
  describe: () => ({}),
  savedRules: () => ({}),
  outputScale: "value",
  outputWidth: () => 1,
  decide: ({ data }) => data,
  decode,
};
