import type { ClassOutcome } from "./class-outcome.js";

/** For each class, the weight of its rows, of the rows predicted as it, and of those that are both. */
export interface Tally {
  readonly actual: number[];
  readonly predicted: number[];
  readonly correct: number[];
}

/** From this many rows, remembering a tally costs less than counting again for the next metric. */
const MANY_ROWS = 500;
const remembered = new WeakMap<ClassOutcome, Tally>();

function count({ classes, truth, predicted, weights }: ClassOutcome): Tally {
  const zeros = (): number[] => new Array<number>(classes.length).fill(0);
  const tally = { actual: zeros(), predicted: zeros(), correct: zeros() };
  for (let row = 0; row < truth.length; row++) {
    const weight = weights ? weights[row] : 1;
    tally.actual[truth[row]] += weight;
    tally.predicted[predicted[row]] += weight;
    tally.correct[truth[row]] += weight * Number(truth[row] === predicted[row]);
  }
  return tally;
}

/** All that metrics of labels need: the margins and the diagonal of the confusion matrix. */
export function tallyOf(outcome: ClassOutcome): Tally {
  if (outcome.truth.length < MANY_ROWS) return count(outcome);
  const tally = remembered.get(outcome) ?? count(outcome);
  remembered.set(outcome, tally);
  return tally;
}

/** The classes that occur in the truth or the predictions, which are those that averages cover. */
export function seenClasses({ actual, predicted }: Tally): number[] {
  return actual.map((_, code) => code).filter((code) => actual[code] + predicted[code] > 0);
}
