// Normalised conformal prediction: how large a regressor's errors are, and on which rows.
import {
  autoPrepare,
  gradientBoostingRegressor,
  type Predictor,
  pipeline,
  type RegressionModel,
  type Regressor,
} from "@sepal/models";
import { type RegressionSet, type Routine, type TrainingSet, within } from "@sepal/models/contract";
import {
  conformal,
  type ErrorProfile,
  evenSample,
  gather,
  modelWithState,
  range,
  rowsOf,
  trainAsJob,
  usesOf,
  weightedMean,
  weightedQuantiles,
  withPrediction,
} from "@sepal/models/internal";
import { type OutOfFoldOutcome, outOfFold } from "../validate/out-of-fold.js";

type Errors = Pick<OutOfFoldOutcome, "outcome" | "rows">;

/** With fewer errors, a model of their size would learn only noise. */
const LEAST_ROWS = 100;
/** More errors would not make a small model of their size any better. */
const MOST_ROWS = 50_000;
const SPREAD_FOLDS = 3;
/** The least spread, as a share of the mean error. */
const LEAST_SHARE = 0.05;
const KEPT_SCORES = 1000;

/** The Poisson loss fits a mean that is never negative, by factors. */
function spreadModel(rows: number): Regressor {
  const minSamplesLeaf = Math.max(20, Math.round(Math.sqrt(rows)));
  const options = {
    maxIter: 40,
    maxLeafNodes: 4,
    minSamplesLeaf,
    maxBins: 31,
    earlyStopping: false,
  };
  return pipeline(autoPrepare(), gradientBoostingRegressor({ loss: "poisson", ...options }));
}

/** The lower, the better the spreads foretell the errors: Laplace's negative log-likelihood. */
function misfit(errors: Float64Array, spreads: Float64Array, weights?: Float64Array): number {
  return weightedMean(
    errors.map((error, row) => Math.log(spreads[row]) + error / spreads[row]),
    weights,
  );
}

/** Each is a hair low, so that a running weight which equals it but for rounding reaches it. */
function evenShares(count: number): number[] {
  return Array.from(range(1, count + 1), (step) => (step / count) * (1 - Number.EPSILON * count));
}

/** Each row's first out-of-fold error, as a target to learn. */
function errorsToLearn(
  model: Predictor,
  data: RegressionSet,
  { outcome, rows }: Errors,
): RegressionSet {
  const firsts = new Int32Array(data.features.rows).fill(-1);
  for (let at = rows.length - 1; at >= 0; at--) firsts[rows[at]] = at;
  const tested = firsts.filter((at) => at >= 0);
  const places = gather(tested, evenSample(tested.length, MOST_ROWS));
  const part = rowsOf(data, gather(rows, places));
  const predicted = gather(outcome.predicted, places);
  const targets = part.targets.map((truth, row) => Math.abs(truth - predicted[row]));
  const features = withPrediction(part.features, predicted);
  // What the model leaves out, such as names, must not come back in with its intervals.
  for (const [col, isUsed] of usesOf(model).entries()) {
    if (!isUsed)
      for (let cell = col; cell < features.data.length; cell += features.cols)
        features.data[cell] = Number.NaN;
  }
  return { ...part, features: { ...features, mayHaveMissing: true }, targets };
}

/** The spreads that scale the errors are out-of-fold too, so a spread that overfits costs only width. */
function* profileErrors(
  model: Predictor,
  data: RegressionSet,
  predictions: Errors,
  seed: number,
): Routine<ErrorProfile> {
  const learning = errorsToLearn(model, data, predictions);
  const { targets: errors, groups } = learning;
  const weights = learning.weights ?? new Float64Array(errors.length).fill(1);
  const count = weights.filter((weight) => weight > 0).length;
  const meanError = weightedMean(errors, weights);
  let spreads: Float64Array = errors.map(() => meanError || 1);
  let fitted = { spread: null as RegressionModel | null, leastSpread: meanError || 1 };

  if (
    count >= LEAST_ROWS &&
    meanError > 0 &&
    (!groups || new Set(groups.codes).size >= SPREAD_FOLDS)
  ) {
    const estimator = spreadModel(count);
    const leastSpread = LEAST_SHARE * meanError;
    const predicting = outOfFold(
      learning,
      estimator,
      { cv: SPREAD_FOLDS, seed },
      "While learning the errors",
    );
    const { outcome, rows } = yield* within(0, 1 - 1 / SPREAD_FOLDS, predicting);
    const learnt = new Float64Array(errors.length);
    for (const [at, row] of rows.entries()) learnt[row] = leastSpread + outcome.predicted[at];
    if (misfit(errors, learnt, weights) < misfit(errors, spreads, weights)) {
      const spread = (yield* within(
        1 - 1 / SPREAD_FOLDS,
        1,
        trainAsJob(estimator, learning),
      )) as RegressionModel;
      [spreads, fitted] = [learnt, { spread, leastSpread }];
    }
  }
  return {
    ...fitted,
    scores: weightedQuantiles(
      errors.map((error, row) => error / spreads[row]),
      evenShares(Math.min(count, KEPT_SCORES)),
      weights,
    ),
    count,
    isNonNegative: data.targets.every((value) => value >= 0),
  };
}

/** Gives a fitted regressor intervals, from the out-of-fold predictions of its estimator. */
export function* addIntervals(
  estimator: Predictor,
  data: TrainingSet,
  predictions: Errors,
  seed: number,
): Routine<Predictor> {
  const errors = yield* profileErrors(estimator, data as RegressionSet, predictions, seed);
  return yield* modelWithState(
    conformal({ estimator: estimator.spec as Regressor, errors }),
    data,
    { estimator },
  );
}
