// The rows that boosting learns from, and those that it stops by.
import type { Random } from "@sepal/linalg";
import type { Features } from "../data/features.js";
import { holdOut, weightedRows } from "../data/hold-out.js";
import { gather } from "../data/rows.js";
import type { TrainingSet } from "../data/training-set.js";
import { medianOf } from "../statistics/median.js";
import { weightedQuantile } from "../statistics/quantile.js";
import type { BoostingOptions } from "./options.js";

const AUTO_STOPPING_ROWS = 10_000;
/** Squares of ratios up to this do not overflow. */
const MAX_RATIO = 1e60;
/** Beside a row that outweighs this share of the rows by more, their hessians are too small to split. */
const HEAVIEST = { ratio: 1e5, share: 0.9 };

/** Some rows of a table, with a target and a weight for each of those. */
export interface Sample {
  readonly features: Features;
  readonly rows: Int32Array;
  readonly targets: Float64Array;
  /** Multiples of `weightUnit`. Absent where all are the same. */
  readonly weights?: Float64Array;
  readonly weightUnit: number;
}

export interface Samples {
  readonly training: Sample;
  /** Empty without early stopping. */
  readonly heldOut: Sample;
}

/** The median distance from `centre` of the values that differ from it, which outliers hardly move. */
export function typicalSize(values: Float64Array, centre = 0): number {
  const sizes = new Float64Array(values.length);
  let count = 0;
  let largest = 0;
  for (let i = 0; i < values.length; i++) {
    if (values[i] === centre) continue;
    sizes[count] = Math.abs(values[i] - centre);
    largest = Math.max(largest, sizes[count++]);
  }
  return count > 0 ? Math.max(medianOf(sizes, count), largest / MAX_RATIO, Number.MIN_VALUE) : 1;
}

function sampleOf(data: TrainingSet, rows: Int32Array): Sample {
  const targets = new Float64Array(gather(data.task.targetsOf(data), rows));
  const sample = { features: data.features, rows, targets };
  const weights = data.weights && gather(data.weights, rows);
  if (!weights || weights.every((weight) => weight === weights[0]))
    return { ...sample, weightUnit: weights?.[0] ?? 1 };
  const weightUnit = typicalSize(weights);
  const ratios = weights.map((weight) => weight / weightUnit);
  if (ratios.every((ratio) => ratio <= HEAVIEST.ratio))
    return { ...sample, weightUnit, weights: ratios };
  const most = HEAVIEST.ratio * weightedQuantile(ratios.slice(), HEAVIEST.share);
  return { ...sample, weightUnit, weights: ratios.map((ratio) => Math.min(ratio, most)) };
}

export function drawSamples(
  kind: string,
  data: TrainingSet,
  { earlyStopping, validationFraction }: Required<BoostingOptions>,
  random: Random,
): Samples {
  const rows = weightedRows(data);
  const stops = earlyStopping === "auto" ? rows.length > AUTO_STOPPING_ROWS : earlyStopping;
  const { validation } = data;
  if (stops && validation)
    return {
      training: sampleOf(data, rows),
      heldOut: sampleOf(validation, weightedRows(validation)),
    };
  const { kept, heldOut } = stops
    ? holdOut(kind, data, rows, validationFraction, random)
    : { kept: rows, heldOut: new Int32Array(0) };
  return { training: sampleOf(data, kept), heldOut: sampleOf(data, heldOut) };
}
