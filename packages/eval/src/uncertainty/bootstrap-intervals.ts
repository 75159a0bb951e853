// Intervals and comparisons from bootstrap samples.
import type { Routine } from "@sepal/models/contract";
import { sortedQuantile } from "@sepal/models/internal";
import { ignore, type Scorer } from "../metrics/metric.js";
import type { Outcome } from "../metrics/outcome.js";
import { defined } from "../stats/summary.js";
import { evaluationOf, mapNamed } from "../tasks/tasks.js";
import { type Origin, pValueOf, resampleScores, tailShare, unitsOf } from "./bootstrap.js";

export interface Interval {
  readonly estimate: number;
  readonly low: number;
  readonly high: number;
}

/** The first model's score less the second's. */
export interface Comparison extends Interval {
  /** The chance of a difference this large, either way, between models that are equally good. */
  readonly pValue: number;
}

interface Resampling {
  readonly level: number;
  readonly nResamples: number;
  readonly seed: number;
}

function percentiles(estimate: number, samples: readonly number[], tail: number): Interval {
  const sorted = defined(samples).sort((a, b) => a - b);
  const [low, high] = [tail, 1 - tail].map((share) => sortedQuantile(sorted, share));
  return { estimate, low: Math.min(low, estimate), high: Math.max(high, estimate) };
}

export function* bootstrapIntervals<Name extends string>(
  outcome: Outcome,
  metrics: Record<Name, Scorer>,
  origin: Origin,
  settings: Resampling,
): Routine<Record<Name, Interval>> {
  const units = yield* unitsOf(origin, outcome);
  const names = Object.keys(metrics);
  const [samples] = yield* resampleScores([outcome], Object.values(metrics), units, settings);
  const tail = tailShare(settings.level, units);
  const extremes = evaluationOf(outcome.task).unseen(outcome, units.strata);
  return mapNamed(metrics, (metric, name) => {
    const { estimate, low, high } = percentiles(
      metric.score(outcome, ignore),
      samples[names.indexOf(name)],
      tail,
    );
    // Probabilities vary from row to row, so they need changing only where all are perfect.
    const kept = low < high && { outputs: outcome.outputs };
    const bounds = defined(
      extremes.map((extreme) => metric.score({ ...extreme, ...kept }, ignore)),
    );
    return { estimate, low: Math.min(low, ...bounds), high: Math.max(high, ...bounds) };
  });
}

/** How much the first of two outcomes scores above the second. */
export function* bootstrapDifferences<Name extends string>(
  outcomes: readonly Outcome[],
  metrics: Record<Name, Scorer>,
  origin: Origin,
  settings: Resampling,
): Routine<Record<Name, Comparison>> {
  const units = yield* unitsOf(origin, outcomes[0]);
  const names = Object.keys(metrics);
  const [ours, theirs] = yield* resampleScores(outcomes, Object.values(metrics), units, settings);
  const tail = tailShare(settings.level, units);
  return mapNamed(metrics, (metric, name) => {
    const index = names.indexOf(name);
    const differences = defined(ours[index].map((score, sample) => score - theirs[index][sample]));
    const sides = [-1, 1].map(
      (sign) => differences.filter((difference) => sign * difference >= 0).length,
    );
    const share = (Math.min(...sides) + 1) / (differences.length + 1);
    const estimate = metric.score(outcomes[0], ignore) - metric.score(outcomes[1], ignore);
    return { ...percentiles(estimate, differences, tail), pValue: pValueOf(share, units) };
  });
}
