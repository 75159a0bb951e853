// A row that was predicted a hundred times is still one observation. So what is resampled is rows,
// or groups of rows, and each brings all its predictions with it.
import { Random } from "@sepal/linalg";
import type { Groups } from "@sepal/models";
import type { Routine } from "@sepal/models/contract";
import { encodeGroups, gather, range, rowsByCode } from "@sepal/models/internal";
import { ignore, type Scorer } from "../metrics/metric.js";
import type { Outcome } from "../metrics/outcome.js";
import { levelsOf } from "../stats/levels.js";
import { criticalValue, NORMAL_FREEDOM, twoSidedTail } from "../stats/student-t.js";
import type { Stratum } from "../tasks/evaluation.js";

/**
 * Resampling predictions leaves out that other rows would have trained other models. That adds
 * nothing to the variance for a steady learner, and about doubles it for an erratic one.
 */
const REFITTING_VARIANCE = 1.5;

/** Each prediction's row and group, where predictions are not all of different, independent rows. */
export interface Origin {
  readonly rows?: ArrayLike<number>;
  readonly groups?: Groups;
}

interface Numbered {
  readonly count: number;
  readonly codes: Int32Array;
}

/** The independent observations behind some predictions: `codes` gives each its row or group. */
interface Units extends Numbered {
  /** Rarest first. */
  readonly strata: readonly Stratum[];
}

/** Numbers the distinct values from 0. */
function renumber(values: ArrayLike<number>): Numbered {
  const { ranks, count } = levelsOf(new Float64Array(values));
  for (let at = 0; at < ranks.length; at++) ranks[at]--;
  return { count, codes: ranks };
}

export function* unitsOf(origin: Origin, outcome: Outcome): Routine<Units> {
  const { task, truth } = outcome;
  const rows = origin.rows ? Int32Array.from(origin.rows) : range(0, truth.length);
  const { count, codes } = renumber(origin.groups ? encodeGroups(origin.groups).codes : rows);
  const strata: Stratum[] = [];
  const given = task.strataOf(task.withTargets(outcome, truth));
  for (const members of rowsByCode(given.codes, given.count)) {
    if (members.length === 0) continue;
    yield;
    const [units, distinctRows] = [codes, rows].map((all) => renumber(gather(all, members)).count);
    strata.push({
      code: truth[members[0]],
      units,
      predictionsPerRow: members.length / distinctRows,
    });
  }
  return { count, codes, strata: strata.sort((a, b) => a.units - b.units) };
}

// V8 optimises these loops far better in functions of their own than inside a generator.
function drawUnits(drawn: Int32Array, random: Random): void {
  const count = drawn.fill(0).length;
  // Scaling one draw is twice as quick as rejecting, and its bias is under one part in 2^32 / count.
  for (let draw = 0; draw < count; draw++) drawn[((random.uint32() / 2 ** 32) * count) | 0]++;
}

function weigh(
  drawn: Int32Array,
  codes: Int32Array,
  counts: Int32Array,
  weights: Float64Array,
  given?: Float64Array,
): void {
  for (let at = 0; at < codes.length; at++) {
    counts[at] = drawn[codes[at]];
    weights[at] = given ? given[at] * counts[at] : counts[at];
  }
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
    drawUnits(drawn, random);
    weigh(drawn, codes, counts, weights, given);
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
function widening({ strata }: Units): { freedom: number; stretch: number } {
  const freedom = Math.max(1, strata[0].units - 1);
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
