import { SepalError } from "@sepal/linalg";
import { resolveOptions } from "@sepal/linalg/options";
import {
  baseline,
  baselineRegressor,
  type Classifier,
  type Estimate,
  type Estimator,
  type Predictor,
  type Regressor,
} from "@sepal/models";
import { type Routine, type TrainingSet, within } from "@sepal/models/contract";
import { withMeanOfOne, withMetadata } from "@sepal/models/internal";
import { join } from "../metrics/outcome.js";
import { profileOf } from "../monitor/profile.js";
import { evaluationOf, scorerFor } from "../tasks/tasks.js";
import { describeUnused } from "../text/unused.js";
import { metaEstimator, withFindings } from "../validate/meta-estimator.js";
import { countSplits } from "../validate/splits.js";
import { combine, estimateOf, type Goal, type HeldOut } from "./estimate.js";
import { finalModel } from "./final-model.js";
import { type LeaderboardEntry, leaderboardOf } from "./leaderboard.js";
import { AUTO_RULES, type AutoOptions } from "./options.js";
import { portfolioFor } from "./portfolio.js";
import { race } from "./race.js";
import { scheduleFor } from "./schedule.js";

export interface AutoDetails {
  /** What was tried, the best first, with each candidate's weight. Saving leaves this out. */
  readonly leaderboard: LeaderboardEntry[];
  /** The score to expect on new rows. No choice has seen the rows that it is measured on. */
  readonly estimate: Estimate;
  /** The predictions behind `estimate`, for any other metric or chart. Saving leaves them out. */
  readonly heldOut: HeldOut;
}

/** About how many fits it takes, for the progress of whatever holds it. */
const FITS = 30;
/** The shares of the progress, and of the time allowed, at which the race and the last fits end. */
const RACED = 0.72;
const REFITTED = 0.97;

function* fitAuto(
  given: TrainingSet,
  options: Required<AutoOptions>,
  goal: Goal,
): Routine<Predictor> {
  const began = performance.now();
  // The portfolio's penalties are made for weights of 1.
  const data = given.weights ? { ...given, weights: withMeanOfOne(given.weights) } : given;
  const warnings = new Set<string>();
  const schedule = scheduleFor(data, options, (text) => warnings.add(text));
  const deadlineAt = (share: number): number =>
    began + 1000 * share * (options.timeLimit ?? Number.POSITIVE_INFINITY);
  const result = yield* within(
    0,
    RACED,
    race(data, portfolioFor(data, options), schedule, { ...goal, deadline: deadlineAt(RACED) }),
  );

  const bags = result.finalists.map(({ bag }) => bag);
  const folds = [...bags[0].outcomes.keys()];
  const { estimate, heldOut } = yield* within(RACED, RACED, estimateOf(data, bags, schedule, goal));
  const { weights, finish } = yield* combine(bags, folds, goal);
  const chosen = result.finalists
    .map((finalist, index) => ({ ...finalist, weight: weights[index] }))
    .filter(({ weight }) => weight > 0);
  const blend = yield* within(
    RACED,
    REFITTED,
    finalModel(data, chosen, schedule, { ...goal, deadline: deadlineAt(REFITTED) }),
  );

  const splits = [...schedule.screening, ...schedule.confirming];
  const rows = join(folds.map((fold) => splits[fold].test));
  const model = yield* within(REFITTED, 1, finish.wrap(blend, data, rows, goal.seed));
  // The members' own warnings are about options that are not the user's to change.
  for (const text of describeUnused(model)) warnings.add(text);
  const untried = result.entrants.filter(
    ({ bag }) => !bag.error && bag.models.length < schedule.screening.length,
  );
  if (untried.length > 0) {
    warnings.add(
      `The time limit left ${untried.length} of ${result.entrants.length - 1} candidates untried.`,
    );
  } else if (!estimate.beatsBaseline) {
    warnings.add(
      "Nothing beats the baseline by more than chance: these columns do not predict the target, or there are too few rows to tell.",
    );
  }
  const leaderboard = yield* leaderboardOf(result, weights, schedule.screening.length, goal.metric);
  const profile = yield* within(1, 1, profileOf(model, data));
  const described = withMetadata(model, { profile, estimate });
  return withFindings(described, [...warnings], { leaderboard, heldOut });
}

/** `simplest` gives it its task, and shows that it takes any table. */
function automatic(kind: string, simplest: Estimator, given?: AutoOptions): Estimator {
  const options = resolveOptions(kind, AUTO_RULES, given);
  if (options.cv !== null && countSplits(kind, options.cv) < 2) {
    throw new SepalError(
      "invalid-option",
      `${kind}: cv must give two or more splits: one to choose by, and one to estimate by.`,
      { option: "cv" },
    );
  }
  const { task } = simplest;
  const usual = evaluationOf(task).loss();
  const metric = scorerFor(task, options.metric ?? usual);
  // True probabilities serve every metric of classes. A metric of numbers has its own best answer.
  const loss =
    metric.needs === usual.needs && !metric.higherIsBetter && metric.positive === null
      ? metric
      : usual;
  const goal = { metric, loss, takesOne: options.effort === "quick", seed: options.seed };
  return metaEstimator(kind, [simplest], FITS, (data) => fitAuto(data, options, goal));
}

/** The best classifier for a table as it was read: a calibrated blend, with an honest estimate of its score. */
export function autoClassifier(options?: AutoOptions): Classifier<AutoDetails> {
  return automatic("autoClassifier", baseline(), options) as Classifier<AutoDetails>;
}

/** The best regressor for a table as it was read: a blend with intervals, and an honest estimate of its error. */
export function autoRegressor(options?: AutoOptions): Regressor<AutoDetails> {
  return automatic("autoRegressor", baselineRegressor(), options) as Regressor<AutoDetails>;
}
