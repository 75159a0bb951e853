// Curves of what a falling threshold flags.
import { show } from "@sepal/linalg";
import { rules } from "@sepal/linalg/options";
import type { Label } from "@sepal/models";
import { levelsOf, valuesByRank } from "../stats/levels.js";
import type { ClassOutcome, Scores } from "./class-outcome.js";
import { type CurveOptions, readCurveInput, refuseCurve } from "./curve-input.js";
import { rankingOf } from "./ranking.js";

export interface RocCurveOptions extends CurveOptions {
  /**
   * Leaves out points in the middle of even steps along a straight line.
   * @default true
   */
  readonly dropIntermediate?: boolean;
}

/** Point `i` flags the rows that score at least `thresholds[i]`. Thresholds fall from infinity. */
export interface RocCurve {
  readonly falsePositiveRate: Float64Array;
  readonly truePositiveRate: Float64Array;
  readonly thresholds: Float64Array;
}

/** Point `i` flags the rows that score at least `thresholds[i]`. Thresholds rise to infinity. */
export interface PrecisionRecallCurve {
  readonly precision: Float64Array;
  readonly recall: Float64Array;
  readonly thresholds: Float64Array;
}

/** The weight of the rows that are flagged rightly and wrongly, as the threshold falls. */
interface Sweep {
  readonly hits: Float64Array;
  readonly alarms: Float64Array;
  readonly thresholds: Float64Array;
}

function sweep(owner: string, outcome: ClassOutcome, code: number): Sweep {
  const scores = outcome.outputs.column(code);
  const levels = levelsOf(scores);
  const { positive: hits, negative: alarms, positives } = rankingOf(outcome, code, levels);
  if (positives === 0) refuseCurve(owner, `class ${show(outcome.classes[code])}`);
  const thresholds = valuesByRank(scores, levels);
  thresholds[0] = Number.POSITIVE_INFINITY;
  thresholds.subarray(1).reverse();
  // Each place's weights become running totals, in place. A score with no weight is no point.
  let last = 0;
  for (let place = 1; place < hits.length; place++) {
    if (hits[place] + alarms[place] === 0) continue;
    hits[last + 1] = hits[last] + hits[place];
    alarms[last + 1] = alarms[last] + alarms[place];
    thresholds[++last] = thresholds[place];
  }
  return firstPoints({ hits, alarms, thresholds }, last + 1);
}

function firstPoints({ hits, alarms, thresholds }: Sweep, count: number): Sweep {
  return {
    hits: hits.subarray(0, count),
    alarms: alarms.subarray(0, count),
    thresholds: thresholds.subarray(0, count),
  };
}

/** Keeps, in place, the first two points, the last, and those where the step changes. */
function corners(points: Sweep): Sweep {
  const { hits, alarms, thresholds } = points;
  const bend = (totals: Float64Array, i: number): number =>
    Math.abs(totals[i + 1] - totals[i] - (totals[i] - totals[i - 1]));
  let kept = 2;
  for (let i = 2; i < hits.length; i++) {
    const isCorner = i === hits.length - 1 || bend(hits, i) + bend(alarms, i) > 0;
    // Always writing, and counting only corners, spares a branch that cannot be predicted.
    hits[kept] = hits[i];
    alarms[kept] = alarms[i];
    thresholds[kept] = thresholds[i];
    kept += Number(isCorner);
  }
  return firstPoints(points, kept);
}

/** Divides running totals, in place, by the last of them. */
function asShares(totals: Float64Array): Float64Array {
  const all = totals[totals.length - 1];
  for (let i = 0; i < totals.length; i++) totals[i] /= all;
  return totals;
}

/** The share of positives found against the share of negatives flagged, at each threshold. */
export function rocCurve(
  yTrue: ArrayLike<Label>,
  scores: Scores,
  options: RocCurveOptions = {},
): RocCurve {
  const known = { dropIntermediate: [rules.flag(), true] } as const;
  const { outcome, code, own } = readCurveInput<Pick<RocCurveOptions, "dropIntermediate">>(
    "rocCurve",
    known,
    yTrue,
    scores,
    options,
  );
  const all = sweep("rocCurve", outcome, code);
  if (all.alarms.at(-1) === 0) refuseCurve("rocCurve", "a negative class");
  const { hits, alarms, thresholds } = own.dropIntermediate ? corners(all) : all;
  return { falsePositiveRate: asShares(alarms), truePositiveRate: asShares(hits), thresholds };
}

/** Precision against recall at each threshold. Where nothing is flagged, precision counts as 1. */
export function precisionRecallCurve(
  yTrue: ArrayLike<Label>,
  scores: Scores,
  options: CurveOptions = {},
): PrecisionRecallCurve {
  const { outcome, code } = readCurveInput<object>(
    "precisionRecallCurve",
    {},
    yTrue,
    scores,
    options,
  );
  const { hits, alarms, thresholds } = sweep("precisionRecallCurve", outcome, code);
  // Precision takes the place of the alarms, point by point.
  const precision = alarms.fill(1, 0, 1);
  for (let i = 1; i < hits.length; i++) precision[i] = hits[i] / (hits[i] + alarms[i]);
  return {
    precision: precision.reverse(),
    recall: asShares(hits).reverse(),
    thresholds: thresholds.reverse(),
  };
}
