import { SepalError } from "@sepal/linalg";
import type { Routine } from "@sepal/models/contract";
import { decideAtThreshold } from "@sepal/models/internal";
import type { ClassOutcome } from "../metrics/class-outcome.js";
import { ignore, type Scorer } from "../metrics/metric.js";
import { levelsOf, valuesByRank } from "../stats/levels.js";
import { indexOfBest } from "./ranking.js";

export const DEFAULT_THRESHOLDS = 100;
const USUAL_THRESHOLD = 0.5;

/**
 * Lowering a threshold pays only when it passes a positive row, so the ones worth trying lie just
 * below those: halfway to the next probability. Even steps would miss a rare class's narrow range.
 */
function thresholdsWorthTrying(
  { truth, outputs }: ClassOutcome,
  positive: number,
  most: number,
): number[] {
  const scores = outputs.column(positive);
  const levels = levelsOf(scores);
  const values = valuesByRank(scores, levels);
  const ranks = [...new Set(levels.ranks.filter((_, row) => truth[row] === positive).sort())];
  const count = Math.min(most, ranks.length);
  const belowPositives = Array.from({ length: count }, (_, step) => {
    const rank = ranks[Math.round((step * (ranks.length - 1)) / Math.max(1, count - 1))];
    const halfway = (values[rank - 1] + values[rank]) / 2;
    // Between neighbouring doubles, halfway may round down and so flag the lower row too.
    return halfway > values[rank - 1] ? halfway : values[rank];
  });
  return [...belowPositives, (values[levels.count] + 1) / 2, USUAL_THRESHOLD];
}

/** Scores the thresholds for the class `code`. Of equally good ones, that nearest 0.5 is the best. */
export function* chooseThreshold(
  pooled: ClassOutcome,
  code: number,
  metric: Scorer,
  asked: number | readonly number[] = DEFAULT_THRESHOLDS,
): Routine<{ thresholds: number[]; scores: number[]; best: number }> {
  const distance = (threshold: number): number => Math.abs(threshold - USUAL_THRESHOLD);
  const listed = typeof asked === "number" ? thresholdsWorthTrying(pooled, code, asked) : asked;
  const thresholds = [...new Set(listed)].sort((a, b) => distance(a) - distance(b));
  const scores: number[] = [];
  for (const threshold of thresholds) {
    yield;
    const predicted = decideAtThreshold(pooled.outputs, code, threshold);
    scores.push(metric.score({ ...pooled, predicted }, ignore));
  }
  const best = indexOfBest(scores, metric);
  if (best < 0) {
    throw new SepalError(
      "fit-failed",
      `No threshold has a defined ${metric.name} to be chosen by.`,
    );
  }
  return { thresholds, scores, best };
}
