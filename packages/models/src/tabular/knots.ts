// Where the embedding of each column may bend, and its shape before any learning.
import { type MatrixData, type Random, sortedValues } from "@sepal/linalg";
import type { Routine } from "../runtime/job.js";

/** Bins of equal count: among a column's values and, where they repeat, among the distinct ones. */
const BINS = 10;
const DISTINCT_BINS = 8;
/** The spreads from the median that a scaled number nears, and never reaches. */
const CLIP = 3;
/** How much of a curve's first shape is the value's rank, and not its size. */
const RANK_SHARE = 0.4;
/** Quantiles of this many rows are as good as those of all. */
const SAMPLE_ROWS = 4096;
const CELLS_BETWEEN_PAUSES = 2 ** 19;
/** The ranges of the middle 50% and 95% of a normal distribution, in standard deviations. */
const NORMAL_IQR = 1.349;
const NORMAL_95_RANGE = 3.92;
/** Knots at these many spreads from the median keep an outlier from flattening a whole tail. */
const TAIL_KNOTS = [-12, -6, -3, 3, 6, 12];
/** Knots stay within this, so that the distance between two is finite. */
const FARTHEST = Number.MAX_VALUE / 4;
const SQUARABLE = 1e100;

/** A column with three or more values. */
export interface Curve {
  readonly col: number;
  readonly knots: Float64Array;
  /** For each knot, a mix of its rank and its value, robustly scaled and smoothly clipped. */
  readonly heights: Float64Array;
}

/** A column with two values, or one. */
export interface Indicator {
  readonly col: number;
  readonly usual: number;
  readonly rare: number;
}

export interface Inputs {
  readonly curves: readonly Curve[];
  readonly indicators: readonly Indicator[];
}

/** For each column: its extremes, and how many rows have each. */
interface Extremes {
  readonly lows: Float64Array;
  readonly highs: Float64Array;
  readonly lowCounts: Int32Array;
  readonly highCounts: Int32Array;
}

export function rowsBetweenPauses(cols: number): number {
  return Math.ceil(CELLS_BETWEEN_PAUSES / cols);
}

function bounded(value: number, bound = FARTHEST): number {
  return Math.max(-bound, Math.min(bound, value));
}

function widen(extremes: Extremes, { cols, data }: MatrixData, rows: Int32Array): void {
  const { lows, highs, lowCounts, highCounts } = extremes;
  for (let i = 0; i < rows.length; i++) {
    for (let col = 0, cell = rows[i] * cols; col < cols; col++, cell++) {
      const value = data[cell];
      if (value < lows[col]) {
        lows[col] = value;
        lowCounts[col] = 0;
      }
      if (value > highs[col]) {
        highs[col] = value;
        highCounts[col] = 0;
      }
      lowCounts[col] += Number(value === lows[col]);
      highCounts[col] += Number(value === highs[col]);
    }
  }
}

function boundedColumn(
  data: Float64Array,
  cols: number,
  col: number,
  rows: Int32Array,
): Float64Array {
  const values = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++) values[i] = bounded(data[rows[i] * cols + col]);
  return values;
}

function quantileOf(sorted: Float64Array, share: number): number {
  return sorted[Math.round(share * (sorted.length - 1))];
}

/** The knots that cut some values into this many bins of equal count. */
function cutsOf(sorted: Float64Array, bins: number): number[] {
  return Array.from({ length: bins }, (_, bin) => quantileOf(sorted, bin / bins));
}

/** A robust standard deviation. Where most values are the same, a wider range decides. */
function spreadOf(sorted: Float64Array): number {
  const range = (tail: number): number => quantileOf(sorted, 1 - tail) - quantileOf(sorted, tail);
  return Math.max(range(0.25) / NORMAL_IQR, range(0.025) / NORMAL_95_RANGE);
}

/** For each knot, the share of values below it less the share above. */
function ranksOf(knots: Float64Array, sorted: Float64Array): Float64Array {
  let below = 0;
  let reached = 0;
  return knots.map((knot) => {
    while (below < sorted.length && sorted[below] < knot) below++;
    while (reached < sorted.length && sorted[reached] <= knot) reached++;
    return (below + reached) / sorted.length - 1;
  });
}

function curveOf(col: number, sorted: Float64Array, low: number, high: number): Curve {
  const median = quantileOf(sorted, 0.5);
  const spread = spreadOf(sorted) || (high - low) / 2 || 1;
  const distinct = sorted.filter((value, at) => at === 0 || value > sorted[at - 1]);
  const inner = [
    ...cutsOf(sorted, BINS).slice(1),
    // Quantiles of a column that is mostly 0 would give its other values no knot.
    ...(distinct.length < sorted.length / 2 ? cutsOf(distinct, DISTINCT_BINS) : []),
    ...TAIL_KNOTS.map((spreads) => median + spreads * spread),
  ].filter((knot) => knot >= low && knot <= high);
  // The ends leave room for a trend to go on a little beyond the training data.
  const ends = [bounded(low - spread), bounded(high + spread)];
  const knots = Float64Array.from(new Set([...inner, ...ends])).sort();
  const heights = ranksOf(knots, sorted).map((rank, at) => {
    const scaled = bounded((knots[at] - median) / spread / CLIP, SQUARABLE);
    const clipped = (CLIP * scaled) / Math.sqrt(1 + scaled * scaled);
    return RANK_SHARE * Math.sqrt(3) * rank + (1 - RANK_SHARE) * clipped;
  });
  return { col, knots, heights };
}

export function* chooseInputs(
  features: MatrixData,
  rows: Int32Array,
  random: Random,
): Routine<Inputs> {
  const { cols, data } = features;
  const extremes = {
    lows: new Float64Array(cols).fill(Number.POSITIVE_INFINITY),
    highs: new Float64Array(cols).fill(Number.NEGATIVE_INFINITY),
    lowCounts: new Int32Array(cols),
    highCounts: new Int32Array(cols),
  };
  for (let at = 0, step = rowsBetweenPauses(cols); at < rows.length; at += step) {
    widen(extremes, features, rows.subarray(at, at + step));
    yield;
  }
  const sample =
    rows.length > SAMPLE_ROWS
      ? Int32Array.from({ length: SAMPLE_ROWS }, () => rows[random.integer(rows.length)])
      : rows;
  const curves: Curve[] = [];
  const indicators: Indicator[] = [];
  for (let col = 0; col < cols; col++) {
    const [low, high] = [bounded(extremes.lows[col]), bounded(extremes.highs[col])];
    const [lowCount, highCount] = [extremes.lowCounts[col], extremes.highCounts[col]];
    if (lowCount + highCount >= rows.length) {
      const [usual, rare] = lowCount >= highCount ? [low, high] : [high, low];
      indicators.push({ col, usual, rare });
      continue;
    }
    curves.push(curveOf(col, sortedValues(boundedColumn(data, cols, col, sample)), low, high));
    yield;
  }
  return { curves, indicators };
}
