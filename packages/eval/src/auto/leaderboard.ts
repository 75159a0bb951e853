import { ignore, type Scorer } from "../metrics/metric.js";
import { poolOutcomes } from "../metrics/outcome.js";
import { ranksOfScores } from "../search/ranking.js";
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

/** Every candidate, the best first. `weights` are the finalists'. */
export function leaderboardOf(
  { entrants, finalists }: Race,
  weights: readonly number[],
  screeningFolds: number,
  metric: Scorer,
): LeaderboardEntry[] {
  const entries = entrants.map(({ name, bag }) => ({
    name,
    score:
      bag.error || bag.outcomes.length < screeningFolds
        ? Number.NaN
        : metric.score(poolOutcomes(bag.outcomes.slice(0, screeningFolds)), ignore),
    weight: weights[finalists.findIndex((finalist) => finalist.bag === bag)] ?? 0,
    ...(bag.error && { error: bag.error.message }),
  }));
  const ranks = ranksOfScores(
    entries.map(({ score }) => score),
    metric,
  );
  return [...entries.keys()].sort((a, b) => ranks[a] - ranks[b]).map((index) => entries[index]);
}
