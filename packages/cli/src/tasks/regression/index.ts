import { autoRegressor, foldsFor, type NumericMetric, withIntervals } from "@sepal/eval";
import { baselineRegressor, type Regressor } from "@sepal/models";
import { amount } from "../../render/numbers.js";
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
  toSave: (estimator, problem, seed) =>
    withIntervals(estimator as Regressor, { cv: foldsFor(problem, { seed }), seed }),
  targetColumn: ({ metadata }, name) => ({ ...metadata.target, name, kind: "number" }),
  predict: async (model, X, options) => ({ predicted: await model.predictAsync(X, options) }),
  scoreBy: (metric: NumericMetric, _, { y, predicted }) =>
    metric(y as number[], predicted as number[]),
  figures: scoreNumbers,
  tables: numberTables,
  verdict: numberVerdict,
};
