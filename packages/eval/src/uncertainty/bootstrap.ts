// A row that was predicted a hundred times is still one observation. So what is resampled is rows,
// or groups of rows, and each brings all its predictions with it.
import { Matrix, Random } from "@sepal/linalg";
import type { Routine } from "@sepal/models/contract";
import { ignore, type Scorer } from "../metrics/metric.js";
import { type Outcome, outcomeOfLabels } from "../metrics/outcome.js";
import { type EncodedGroups, encodeGroups } from "../split/groups.js";
import { gather, rowsByCode } from "../split/splitter.js";
import { levelsOf } from "../stats/levels.js";
import { criticalValue, NORMAL_FREEDOM, twoSidedTail } from "../stats/student-t.js";
import type { CrossValidation } from "../validate/cross-validate.js";

/** What a sample can miss altogether, one time in twenty: the "rule of three". */
const UNSEEN_ROWS = 3;
/**
 * Resampling predictions leaves out that other rows would have trained other models. That adds
 * nothing to the variance for a steady learner, and about doubles it for an erratic one.
 */
const REFITTING_VARIANCE = 1.5;

/** The independent observations behind some predictions: `codes` gives each its row or group. */
interface Units extends EncodedGroups {
  /** The classes that have rows, rarest first. */
  readonly classes: readonly {
    readonly code: number;
    /** How many units have a row of it. */
    readonly units: number;
    readonly predictionsPerRow: number;
  }[];
}

export function outcomeOf({ classes, predictions }: CrossValidation): Outcome {
  const { truth, predicted, probabilities, sampleWeight } = predictions;
  return { ...outcomeOfLabels(truth, predicted, { classes, sampleWeight }), probabilities };
}

/** Numbers the distinct values from 0. */
function renumber(values: Int32Array): EncodedGroups {
  const { ranks, count } = levelsOf(new Float64Array(values));
  for (let at = 0; at < ranks.length; at++) ranks[at]--;
  return { count, codes: ranks };
}

export function* unitsOf(
  { predictions: { groups, rows } }: CrossValidation,
  { truth, classes }: Outcome,
): Routine<Units> {
  const { count, codes } = groups ? encodeGroups(groups) : renumber(rows);
  const present: Units["classes"][number][] = [];
  for (const [code, members] of rowsByCode(truth, classes.length).entries()) {
    if (members.length === 0) continue;
    yield;
    const [units, distinctRows] = [codes, rows].map((all) => renumber(gather(all, members)).count);
    present.push({ code, units, predictionsPerRow: members.length / distinctRows });
  }
  return { count, codes, classes: present.sort((a, b) => a.units - b.units) };
}

/** For each outcome and each metric, its score on each sample. All outcomes get the same samples. */
export function* resampleScores(
  outcomes: readonly Outcome[],
  metrics: readonly Scorer[],
  { count, codes }: Units,
  { nResamples, seed }: { nResamples: number; seed: number },
): Routine<number[][][]> {
  const random = new Random(seed);
  const scores = outcomes.map(() => metrics.map((): number[] => []));
  const drawn = new Int32Array(count);
  const counts = new Int32Array(codes.length);
  const weights = new Float64Array(codes.length);
  const given = outcomes[0].weights;
  for (let sample = 0; sample < nResamples; sample++) {
    drawn.fill(0);
    // Scaling one draw is twice as quick as rejecting, and its bias is under one part in 2^32 / count.
    for (let draw = 0; draw < count; draw++)
      drawn[Math.floor((random.uint32() / 2 ** 32) * count)]++;
    for (let at = 0; at < codes.length; at++) {
      counts[at] = drawn[codes[at]];
      weights[at] = given ? given[at] * counts[at] : counts[at];
    }
    for (const [which, from] of outcomes.entries()) {
      const outcome = { ...from, weights, resampled: { counts, from } };
      for (const [index, metric] of metrics.entries()) {
        scores[which][index].push(metric.score(outcome, ignore));
        yield sample / nResamples;
      }
    }
  }
  return scores;
}

/**
 * A plain percentile interval is too narrow on few observations. It is widened as a t interval is
 * (Hesterberg's expanded percentile interval), by the count of the rarest class, and for refitting.
 */
function widening({ classes }: Units): { freedom: number; stretch: number } {
  const freedom = Math.max(1, classes[0].units - 1);
  return { freedom, stretch: Math.sqrt((REFITTING_VARIANCE * (freedom + 1)) / freedom) };
}

/** The share of samples to leave out at each end. */
export function tailShare(level: number, units: Units): number {
  const { freedom, stretch } = widening(units);
  return twoSidedTail(stretch * criticalValue(level, freedom), NORMAL_FREEDOM) / 2;
}

/** The inverse of `tailShare`: 1 less the level at which the interval ends at this share. */
export function pValueOf(share: number, units: Units): number {
  const { freedom, stretch } = widening(units);
  return twoSidedTail(criticalValue(1 - 2 * share, NORMAL_FREEDOM) / stretch, freedom);
}

/**
 * The outcome had a few rows of each of the two rarest classes gone the other way. No resampling
 * shows a miss where the sample has none, or a hit, so this bounds scores such as 18 of 18 or 0 of 18.
 */
export function withUnseen(kind: "hits" | "misses", outcome: Outcome, units: Units): Outcome {
  const { truth, classes } = outcome;
  const predicted = outcome.predicted.slice();
  const probabilities = new Matrix(
    truth.length,
    classes.length,
    outcome.probabilities.data.slice(),
  );
  units.classes.slice(0, 2).forEach(({ code, predictionsPerRow }, side) => {
    const other = units.classes[1 - side]?.code ?? (code + 1) % classes.length;
    const answer = kind === "hits" ? code : other;
    let left = Math.round(UNSEEN_ROWS * predictionsPerRow);
    for (let at = 0; at < truth.length && left > 0; at++) {
      if (truth[at] !== code || (predicted[at] === code) === (kind === "hits")) continue;
      predicted[at] = answer;
      probabilities.data.subarray(at * classes.length, (at + 1) * classes.length).fill(0)[answer] =
        1;
      left--;
    }
  });
  return { ...outcome, predicted, probabilities };
}
