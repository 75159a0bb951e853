import type { Routine } from "@sepal/models/contract";
import { ignore, type Scorer } from "../metrics/metric.js";
import { poolOutcomes } from "../metrics/outcome.js";
import { ranksOfScores } from "../search/ranking.js";
import type { Bag } from "../stack/bag.js";
import { learnFinish } from "./finish.js";
import type { Race } from "./race.js";

/** One candidate that was tried. */
export interface LeaderboardEntry {
  readonly name: string;
  /**
   * The metric on the folds that all candidates were tried on, or NaN if it did not finish them.
   * It was chosen by these, so only `estimate` says what to expect.
   */
  readonly score: number;
  /** Its share in the model. */
  readonly weight: number;
  /** Why it could not be fitted. */
  readonly error?: string;
}

/** A metric of labels is taken at the candidate's best threshold, as the model's own is. */
function* scoreOf({ outcomes, error }: Bag, folds: number, metric: Scorer): Routine<number> {
  if (error || outcomes.length < folds) return Number.NaN;
  const outcome = poolOutcomes(outcomes.slice(0, folds));
  if (metric.needs === "probabilities") return metric.score(outcome, ignore);
  return metric.score((yield* learnFinish(outcome, metric)).apply(outcome), ignore);
}

/** Every candidate, the best first. `weights` are the finalists'. */
export function* leaderboardOf(
  { entrants, finalists }: Race,
  weights: readonly number[],
  screeningFolds: number,
  metric: Scorer,
): Routine<LeaderboardEntry[]> {
  const entries: LeaderboardEntry[] = [];
  for (const { name, bag } of entrants) {
    entries.push({
      name,
      score: yield* scoreOf(bag, screeningFolds, metric),
      weight: weights[finalists.findIndex((finalist) => finalist.bag === bag)] ?? 0,
      ...(bag.error && { error: bag.error.message }),
    });
  }
  const ranks = ranksOfScores(
    entries.map(({ score }) => score),
    metric,
  );
  return [...entries.keys()].sort((a, b) => ranks[a] - ranks[b]).map((index) => entries[index]);
}
