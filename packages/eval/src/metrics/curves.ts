import { SepalError, show } from "@sepal/linalg";
import { checkOptionNames, type OptionRules, resolveOptions, rules } from "@sepal/linalg/options";
import type { Label } from "@sepal/models";
import { levelsOf, sortedCopy, valuesByRank } from "../stats/levels.js";
import { quantile } from "../stats/summary.js";
import {
  type ClassOutcome,
  outcomeOfScores,
  positiveCode,
  type ScoreOptions,
  type Scores,
} from "./class-outcome.js";
import { checkProbabilities } from "./losses.js";
import { POSITIVE_RULE, type PositiveOption } from "./metric.js";
import { rankingOf } from "./ranking.js";

export interface CurveOptions extends PositiveOption, ScoreOptions {}

export interface RocCurveOptions extends CurveOptions {
  /**
   * Leaves out points in the middle of even steps along a straight line.
   * @default true
   */
  readonly dropIntermediate?: boolean;
}

export interface CalibrationOptions extends CurveOptions {
  /**
   * The number of bins.
   * @default 5
   */
  readonly nBins?: number;
  /**
   * Bins of equal width, or with equally many rows.
   * @default "uniform"
   */
  readonly strategy?: "uniform" | "quantile";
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

/** A point for each bin that has rows. For a calibrated model the first two are about equal. */
export interface CalibrationCurve {
  readonly meanProbability: Float64Array;
  readonly positiveShare: Float64Array;
  /** The rows in the bin, or their weight. */
  readonly counts: Float64Array;
}

const MAX_BINS = 10_000;

/** Checks a curve's arguments. `known` has the rules of its own options. */
function read<Own extends object>(
  owner: string,
  known: OptionRules<Own>,
  yTrue: ArrayLike<Label>,
  scores: Scores,
  options: CurveOptions & Own,
): { outcome: ClassOutcome; code: number; own: Required<Own> } {
  checkOptionNames(owner, options, ["positive", "sampleWeight", "classes", ...Object.keys(known)]);
  const { sampleWeight, classes, positive: named, ...own } = options;
  const { positive } = resolveOptions<PositiveOption>(
    owner,
    { positive: POSITIVE_RULE },
    { positive: named },
  );
  const outcome = outcomeOfScores(owner, positive, yTrue, scores, { sampleWeight, classes });
  const code = positiveCode(owner, outcome, positive);
  if (code < 0) refuse(owner, "the positive class");
  return { outcome, code, own: resolveOptions(owner, known, own as Own) };
}

function refuse(owner: string, lacking: string): never {
  throw new SepalError("invalid-input", `${owner} is undefined, as no row is of ${lacking}.`);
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
  if (positives === 0) refuse(owner, `class ${show(outcome.classes[code])}`);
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
  const { outcome, code, own } = read<Pick<RocCurveOptions, "dropIntermediate">>(
    "rocCurve",
    known,
    yTrue,
    scores,
    options,
  );
  const all = sweep("rocCurve", outcome, code);
  if (all.alarms.at(-1) === 0) refuse("rocCurve", "a negative class");
  const { hits, alarms, thresholds } = own.dropIntermediate ? corners(all) : all;
  return { falsePositiveRate: asShares(alarms), truePositiveRate: asShares(hits), thresholds };
}

/** Precision against recall at each threshold. Where nothing is flagged, precision counts as 1. */
export function precisionRecallCurve(
  yTrue: ArrayLike<Label>,
  scores: Scores,
  options: CurveOptions = {},
): PrecisionRecallCurve {
  const { outcome, code } = read<object>("precisionRecallCurve", {}, yTrue, scores, options);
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

/** How many of the rising `edges` lie below the value, by bisection without a branch. */
function binOf(value: number, edges: readonly number[]): number {
  let low = 0;
  for (let bins = edges.length + 1; bins > 1; bins -= bins >>> 1) {
    low += Number(edges[low + (bins >>> 1) - 1] < value) * (bins >>> 1);
  }
  return low;
}

const CALIBRATION_RULES: OptionRules<Pick<CalibrationOptions, "nBins" | "strategy">> = {
  nBins: [rules.integer(1, MAX_BINS), 5],
  strategy: [rules.oneOf("uniform", "quantile"), "uniform"],
};

/** For bins of predicted probability, how often the rows in each really are positive. */
export function calibrationCurve(
  yTrue: ArrayLike<Label>,
  probabilities: Scores,
  options: CalibrationOptions = {},
): CalibrationCurve {
  const { outcome, code, own } = read(
    "calibrationCurve",
    CALIBRATION_RULES,
    yTrue,
    probabilities,
    options,
  );
  checkProbabilities("calibrationCurve", outcome);
  const { truth, weights } = outcome;
  const predicted = outcome.outputs.column(code);
  const shares = Array.from({ length: own.nBins - 1 }, (_, edge) => (edge + 1) * (1 / own.nBins));
  const sorted = own.strategy === "quantile" && sortedCopy(predicted);
  // Through a percentage, as scikit-learn goes: its rounding decides the bin of a value on an edge.
  const edges = sorted ? shares.map((share) => quantile(sorted, (share * 100) / 100)) : shares;

  const [counts, totals, positives] = [0, 1, 2].map(() => new Float64Array(own.nBins));
  for (let row = 0; row < truth.length; row++) {
    const bin = binOf(predicted[row], edges);
    const weight = weights ? weights[row] : 1;
    counts[bin] += weight;
    totals[bin] += weight * predicted[row];
    positives[bin] += weight * Number(truth[row] === code);
  }
  const inUse = (_: number, bin: number): boolean => counts[bin] > 0;
  return {
    meanProbability: totals.map((total, bin) => total / counts[bin]).filter(inUse),
    positiveShare: positives.map((total, bin) => total / counts[bin]).filter(inUse),
    counts: counts.filter(inUse),
  };
}
