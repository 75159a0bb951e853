import { combine, Matrix } from "@sepal/linalg";
import type { Routine } from "@sepal/models/contract";
import { evenSample } from "@sepal/models/internal";
import { ignore, type Scorer } from "../metrics/metric.js";
import { type Outcome, takeOutcomeRows } from "../metrics/outcome.js";
import { indexOfBest } from "../search/ranking.js";

/** Each step gives one member one more vote, so the number of steps sets the least weight. */
const STEPS = { least: 10, perMember: 2 };
/** More outputs would not change the weights. */
const MOST_OUTPUTS = 50_000;

/** The weighted mean of several models' predictions of the same rows. */
export function mixOutcomes(outcomes: readonly Outcome[], weights: readonly number[]): Outcome {
  const [first] = outcomes;
  const outputs = new Matrix(first.outputs.rows, first.outputs.cols);
  for (const [member, weight] of weights.entries()) {
    if (weight > 0) combine(outputs.data, outputs.data, weight, outcomes[member].outputs.data);
  }
  return { ...first, outputs, predicted: first.task.decide(outputs) };
}

/**
 * Ensemble selection (Caruana and others, 2004): each step adds the member that helps most, even if
 * it is in already. Weak members get no weight, and so few choices can hardly overfit.
 */
export function* chooseWeights(given: readonly Outcome[], metric: Scorer): Routine<number[]> {
  if (given.length === 1) return [1];
  const { rows, cols } = given[0].outputs;
  const sample = evenSample(rows, MOST_OUTPUTS / cols);
  const outcomes =
    sample.length < rows ? given.map((outcome) => takeOutcomeRows(outcome, sample)) : given;
  const votes = outcomes.map(() => 0);
  const history: { score: number; weights: number[] }[] = [];
  let [mixed] = outcomes;
  const steps = Math.max(STEPS.least, STEPS.perMember * outcomes.length);
  for (let step = 1; step <= steps; step++) {
    const tried = outcomes.map((outcome) =>
      mixOutcomes([mixed, outcome], [1 - 1 / step, 1 / step]),
    );
    const scores = tried.map((outcome) => metric.score(outcome, ignore));
    const best = Math.max(0, indexOfBest(scores, metric));
    mixed = tried[best];
    votes[best]++;
    history.push({ score: scores[best], weights: votes.map((count) => count / step) });
    yield;
  }
  return history[
    Math.max(
      0,
      indexOfBest(
        history.map(({ score }) => score),
        metric,
      ),
    )
  ].weights;
}
