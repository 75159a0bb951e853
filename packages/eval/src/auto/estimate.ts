// The score to expect on new rows. Whatever was chosen by a row's prediction is chosen again without it.
import type { Matrix } from "@sepal/linalg";
import type { Estimate } from "@sepal/models";
import type { Routine, TrainingSet } from "@sepal/models/contract";
import { evenSample, gather } from "@sepal/models/internal";
import { ignore, type Scorer } from "../metrics/metric.js";
import { join, type Outcome, poolOutcomes, takeOutcomeRows } from "../metrics/outcome.js";
import type { Bag } from "../stack/bag.js";
import { chooseWeights, mixOutcomes } from "../stack/blend-weights.js";
import { evaluationOf } from "../tasks/tasks.js";
import { bootstrapDifferences, bootstrapIntervals } from "../uncertainty/bootstrap-intervals.js";
import type { OutOfFold } from "../validate/cross-validate.js";
import { type Finish, learnFinish } from "./finish.js";
import type { Schedule } from "./schedule.js";
import { FLATTENING, temperOutcome } from "./temper.js";

/** Predictions of rows that neither a fit nor a choice had seen. A classifier's have probabilities. */
export interface HeldOut extends OutOfFold {
  readonly probabilities?: Matrix;
}

export interface Goal {
  readonly metric: Scorer;
  /** What the members are chosen and weighted by. */
  readonly loss: Scorer;
  readonly takesOne: boolean;
  readonly seed: number;
}

export interface Combination {
  readonly weights: readonly number[];
  readonly finish: Finish;
}

/** More predictions would narrow the interval by less than other tables would move the score. */
const MOST_ROWS = 20_000;
const RESAMPLES = 200;
const LEVEL = 0.95;

/** What the members say together, before the last step. */
function mixed(outcomes: readonly Outcome[], weights: readonly number[], goal: Goal): Outcome {
  const flattened = outcomes.map((outcome, member) =>
    goal.takesOne || weights[member] === 0 ? outcome : temperOutcome(outcome, FLATTENING),
  );
  return mixOutcomes(flattened, weights);
}

/** Chooses the weights and the last step by the bags' predictions on some folds. */
export function* combine(
  bags: readonly Bag[],
  folds: readonly number[],
  goal: Goal,
): Routine<Combination> {
  const outcomes = bags.map((bag) => poolOutcomes(folds.map((fold) => bag.outcomes[fold])));
  const weights = goal.takesOne
    ? bags.map((_, index) => Number(index === bags.length - 1))
    : yield* chooseWeights(outcomes, goal.loss);
  const flatness = goal.takesOne ? 1 : FLATTENING.temperature;
  const finish = yield* learnFinish(mixed(outcomes, weights, goal), goal.metric, flatness);
  return { weights, finish };
}

/** The first bag is the baseline's. */
export function* estimateOf(
  data: TrainingSet,
  bags: readonly Bag[],
  { screening, confirming }: Schedule,
  goal: Goal,
): Routine<{ estimate: Estimate; heldOut: HeldOut }> {
  const folds = [...bags[0].outcomes.keys()];
  const unseen = folds.slice(screening.length);
  const [ours, theirs]: Outcome[][] = [[], []];
  for (const fold of unseen) {
    const others = folds.filter((other) => other !== fold);
    for (const [members, results] of [
      [bags, ours],
      [[bags[0]], theirs],
    ] as const) {
      const { weights, finish } = yield* combine(members, others, goal);
      const outcomes = members.map((bag) => bag.outcomes[fold]);
      results.push(finish.apply(mixed(outcomes, weights, goal)));
    }
  }
  const tested = join(unseen.map((_, index) => confirming[index].test));
  const sample = evenSample(tested.length, MOST_ROWS);
  const outcomes = [ours, theirs].map((parts) => takeOutcomeRows(poolOutcomes(parts), sample));
  const rows = gather(tested, sample);
  const origin = { rows, groups: data.groups && gather(data.groups.codes, rows) };
  const { metric, loss, seed } = goal;
  const settings = { level: LEVEL, nResamples: RESAMPLES, seed };
  const { estimate, low, high } = (yield* bootstrapIntervals(
    outcomes[0],
    { metric },
    origin,
    settings,
  )).metric;
  const lead = (yield* bootstrapDifferences(outcomes, { loss }, origin, settings)).loss;
  const summary = {
    metric: metric.name,
    score: estimate,
    low,
    high,
    baseline: metric.score(outcomes[1], ignore),
    beatsBaseline: loss.higherIsBetter ? lead.low > 0 : lead.high < 0,
    rows: rows.length,
  };
  return {
    estimate: summary,
    heldOut: { rows, ...evaluationOf(data.task).publish(outcomes[0]) } as HeldOut,
  };
}
