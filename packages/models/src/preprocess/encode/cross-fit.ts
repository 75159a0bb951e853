// What the encoders that learn from the target share.
import { Random } from "@sepal/linalg";
import { weightedRows } from "../../data/hold-out.js";
import { gather, range, rowsByCode } from "../../data/rows.js";
import type { TrainingSet } from "../../data/training-set.js";
import { withMeanOfOne } from "../../statistics/weighted.js";
import type { TransformerSet } from "../../transform/transformer.js";

/** For each fold, the rows to learn from and the rows to encode. */
export type Folds = readonly { readonly training: Int32Array; readonly held: Int32Array }[];

/**
 * The target as columns of numbers: a value, the second of two classes, or each of more. A row is
 * `values[row]` in the column `slots[row]`, and 0 in the others.
 */
export interface TargetColumns {
  readonly width: number;
  readonly slots: Int32Array;
  readonly values: Float64Array;
  /** They average 1 over the rows that have any, so their scale does not change the smoothing. */
  readonly weights: Float64Array;
}

function relativeWeights(data: TrainingSet): Float64Array {
  const { weights, features } = data;
  if (!weights) return new Float64Array(features.rows).fill(1);
  return withMeanOfOne(weights, weightedRows(data).length);
}

/** Classes past `maxWidth` share the columns in turn. */
export function targetColumnsOf(data: TrainingSet, maxWidth: number): TargetColumns {
  const targets = data.task.targetsOf(data);
  const outputs = data.task.outputWidth(data);
  const weights = relativeWeights(data);
  const slots = new Int32Array(targets.length);
  if (outputs <= 2) return { width: 1, slots, values: new Float64Array(targets), weights };
  const width = Math.min(outputs, maxWidth);
  for (let row = 0; row < slots.length; row++) slots[row] = targets[row] % width;
  return { width, slots, values: new Float64Array(slots.length).fill(1), weights };
}

/** What each of the target's columns is called, after a word such as "mean". */
export function targetNames(
  word: string,
  { classes = [] }: TransformerSet,
  width: number,
): string[] {
  if (width === 1) return [word];
  const nameOf = (slot: number): string =>
    width < classes.length ? `#${slot}` : `${classes[slot]}`;
  return Array.from(range(0, width), (slot) => `${word} ${nameOf(slot)}`);
}

/** The weighted mean and variance of each of the target's columns, over some rows. */
export function targetMoments(
  { width, slots, values, weights }: TargetColumns,
  rows: Int32Array,
): { means: Float64Array; variances: Float64Array } {
  const [sums, squares, totals] = [0, 0, 0].map(() => new Float64Array(width));
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    totals[slots[row]] += weights[row];
    sums[slots[row]] += weights[row] * values[row];
  }
  const total = totals.reduce((sum, weight) => sum + weight) || 1;
  const means = sums.map((sum) => sum / total);
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    const deviation = values[row] - means[slots[row]];
    squares[slots[row]] += weights[row] * (deviation * deviation);
  }
  const variances = squares.map(
    (square, slot) => (square + (total - totals[slot]) * means[slot] ** 2) / total,
  );
  return { means, variances };
}

/** Whole groups, or else single rows with those of a stratum together, in a random order. */
function unitsOf(data: TrainingSet, random: Random): Int32Array {
  const { groups } = data;
  const { codes, count } = data.task.strataOf(data);
  const units = new Int32Array(codes.length);
  if (groups?.codes.some((code) => code !== groups.codes[0])) {
    const places = new Int32Array(groups.names.length);
    const present = random.shuffle(groups.codes.filter((code) => places[code]++ === 0));
    for (let place = 0; place < present.length; place++) places[present[place]] = place;
    return gather(places, groups.codes);
  }
  let next = 0;
  for (const rows of rowsByCode(codes, count)) {
    for (const row of random.shuffle(rows)) units[row] = next++;
  }
  return units;
}

function rowsOutside(rows: Int32Array, foldOf: Int32Array, fold: number): Int32Array {
  const others = new Int32Array(rows.length);
  let count = 0;
  for (let i = 0; i < rows.length; i++) {
    others[count] = rows[i];
    count += Number(foldOf[rows[i]] !== fold);
  }
  return others.subarray(0, count);
}

/** Deals rows into folds: by group where there are several, and otherwise by stratum. */
export function foldsOf(data: TrainingSet, count: number, seed: number): Folds {
  const foldOf = unitsOf(data, new Random(seed)).map((unit) => unit % count);
  const rows = weightedRows(data);
  return rowsByCode(foldOf, count)
    .map((held, fold) => ({ held, training: rowsOutside(rows, foldOf, fold) }))
    .filter(({ held }) => held.length > 0);
}
