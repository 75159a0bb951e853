// Tries all candidates on a few folds, and only the promising ones on the rest.
import { SepalError } from "@sepal/linalg";
import { type Routine, type TrainingSet, within } from "@sepal/models/contract";
import { until } from "@sepal/models/internal";
import { ignore, type Scorer } from "../metrics/metric.js";
import { poolOutcomes } from "../metrics/outcome.js";
import { indexOfBest } from "../search/ranking.js";
import type { Split } from "../split/splitter.js";
import { type Bag, emptyBag, fillBags } from "../stack/bag.js";
import { chooseWeights } from "../stack/blend-weights.js";
import { mean } from "../stats/summary.js";
import { type Candidate, pipelineOf, roundsOf, stopsEarly } from "./candidate.js";
import type { Schedule } from "./schedule.js";

export interface Entrant extends Candidate {
  readonly bag: Bag;
}

export interface Race {
  readonly entrants: readonly Entrant[];
  /** Those that went on to the confirming folds, each with its number of rounds settled. */
  readonly finalists: readonly Entrant[];
}

export interface RaceRules {
  readonly loss: Scorer;
  /** Whether only the best candidate goes on, and not all that a blend would use. */
  readonly takesOne: boolean;
  /** By `performance.now()`. */
  readonly deadline: number;
}

/** The share of the work that screening takes, with its many candidates on few folds. */
const SCREENING_SHARE = 0.5;
/** Of the time allowed, screening may use less: its finalists still need a fold, and maybe a last fit. */
const SCREENING_TIME_SHARE = 0.4;

function fit(
  data: TrainingSet,
  entrants: readonly Entrant[],
  splits: readonly Split[],
): Routine<void> {
  return fillBags(
    data,
    entrants.map(pipelineOf),
    { count: splits.length, splits },
    entrants.map(({ bag }) => bag),
  );
}

/** Later folds take the rounds that early stopping found, so they choose nothing by their test rows. */
function settled(entrant: Entrant): Entrant {
  return stopsEarly(entrant)
    ? { ...entrant, rounds: Math.max(1, mean(entrant.bag.models.map(roundsOf))) }
    : entrant;
}

/** Against the clock, candidates take turns, so that the first are done if time runs out. */
function* screen(
  data: TrainingSet,
  entrants: readonly Entrant[],
  splits: readonly Split[],
  deadline: number,
): Routine<void> {
  if (!Number.isFinite(deadline)) return yield* fit(data, entrants, splits);
  for (const [index, entrant] of entrants.entries()) {
    const fitting = within(
      index / entrants.length,
      (index + 1) / entrants.length,
      fit(data, [entrant], splits),
    );
    // The first is the baseline, which is always there to fall back on.
    if (!(yield* until(index === 0 ? Number.POSITIVE_INFINITY : deadline, fitting))) return;
  }
}

function* chooseFinalists(
  screened: readonly Entrant[],
  { loss, takesOne }: RaceRules,
): Routine<Entrant[]> {
  const outcomes = screened.map(({ bag }) => poolOutcomes(bag.outcomes));
  const best = indexOfBest(
    outcomes.map((outcome) => loss.score(outcome, ignore)),
    loss,
  );
  const weights = takesOne ? [] : yield* chooseWeights(outcomes, loss);
  // The baseline goes on too, for the estimate to be compared with.
  return screened
    .filter((_, index) => index === 0 || index === best || weights[index] > 0)
    .map(settled);
}

/** The first candidate must be the baseline. */
export function* race(
  data: TrainingSet,
  candidates: readonly Candidate[],
  { screening, confirming }: Schedule,
  rules: RaceRules,
): Routine<Race> {
  const { deadline } = rules;
  const entrants = candidates.map((candidate) => ({ ...candidate, bag: emptyBag() }));
  const began = performance.now();
  yield* within(
    0,
    SCREENING_SHARE,
    screen(data, entrants, screening, began + SCREENING_TIME_SHARE * (deadline - began)),
  );
  const screened = entrants.filter(
    ({ bag }) => !bag.error && bag.models.length === screening.length,
  );
  const errors = entrants.flatMap(({ bag }) => bag.error ?? []);
  if (screened[0] !== entrants[0] || errors.length === entrants.length - 1) {
    throw errors[0] ?? new SepalError("fit-failed", "No candidate could be fitted.");
  }
  const finalists = yield* chooseFinalists(screened, rules);

  const turns = Number.isFinite(deadline) ? confirming.map((split) => [split]) : [confirming];
  const shareAt = (turn: number): number =>
    SCREENING_SHARE + ((1 - SCREENING_SHARE) * turn) / turns.length;
  for (const [turn, splits] of turns.entries()) {
    const fitting = within(shareAt(turn), shareAt(turn + 1), fit(data, finalists, splits));
    // Without one confirming fold there would be no estimate.
    if (!(yield* until(turn === 0 ? Number.POSITIVE_INFINITY : deadline, fitting))) break;
  }
  return { entrants, finalists: finalists.filter(({ bag }) => !bag.error) };
}
