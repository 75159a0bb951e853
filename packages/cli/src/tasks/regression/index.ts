import {
  autoRegressor,
  foldsFor,
  holdOutFor,
  type NumericMetric,
  withIntervals,
} from "@sepal/eval";
import { baselineRegressor, type Regressor } from "@sepal/models";
import { amount } from "../../render/numbers.js";
import { oneSplit } from "../../training/one-split.js";
import type { TaskCommands } from "../task-commands.js";
import { NUMBER_MEASURES, USUAL } from "./measures.js";
import {
  type NumberFigures,
  numberTables,
  numberVerdict,
  type Spread,
  scoreNumbers,
  spreadOf,
} from "./scores.js";

/** A quarter of so many rows measures the errors well enough, in one fit and not five. */
const ONE_SPLIT_ROWS = 40_000;

export const REGRESSION: TaskCommands<{ readonly spread: Spread }, NumberFigures> = {
  measures: NUMBER_MEASURES,
  usual: USUAL,
  loss: "rmse",
  baseline: "mean",
  summarise: (y) => ({ spread: spreadOf(y) }),
  describe(summary): string {
    const { spread } = summary;
    const [min, mean, max] = Object.values(spread).map((value) =>
      amount(value, summary, spread.max - spread.min),
    );
    return `a number from ${min} to ${max}, with a mean of ${mean}`;
  },
  simplest: baselineRegressor,
  automatic: autoRegressor,
  toSave(estimator, problem, seed) {
    const isLarge = problem.y.length >= ONE_SPLIT_ROWS;
    const cv = isLarge ? oneSplit(holdOutFor(problem, { seed })) : foldsFor(problem, { seed });
    return withIntervals(estimator as Regressor, { cv, seed });
  },
  targetColumn: ({ metadata }, name) => ({ ...metadata.target, name, kind: "number" }),
  predict: async (model, X, options) => ({ predicted: await model.predictAsync(X, options) }),
  scoreBy: (metric: NumericMetric, _, { y, predicted }) =>
    metric(y as number[], predicted as number[]),
  figures: scoreNumbers,
  tables: numberTables,
  verdict: numberVerdict,
};
