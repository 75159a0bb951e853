import {
  autoRegressor,
  foldsFor,
  formatTable,
  mae,
  mape,
  type NumericMetric,
  r2,
  rmse,
  withIntervals,
} from "@sepal/eval";
import { baselineRegressor, type Label, type RegressionModel, type Regressor } from "@sepal/models";
import { amount, percent, threeDecimals } from "../../render/numbers.js";
import { count } from "../../terminal/output.js";
import type { Measure, NamedTarget, ScoredRows, TaskCommands } from "../task-commands.js";
import { RANGE_NAME, rangesOf } from "./answers.js";

interface Spread {
  readonly min: number;
  readonly mean: number;
  readonly max: number;
}

interface Errors {
  readonly rmse: number;
  readonly mae: number;
  readonly r2: number;
}

interface NumberFigures extends Errors {
  readonly testRows: number;
  /** Those of always answering the mean. */
  readonly baseline: Errors;
  /** The share of the true values that the model's ranges hold, if it gives any. */
  readonly coverage?: number;
}

const MEASURES: Record<string, Measure> = {
  rmse: { title: "RMSE", metric: () => rmse(), format: amount },
  mae: { title: "MAE", metric: () => mae(), format: amount },
  r2: { title: "R²", metric: () => r2(), format: threeDecimals },
  mape: { title: "MAPE", metric: () => mape(), format: percent },
};
const USUAL = ["rmse", "mae", "r2"] as const;

function spreadOf(y: readonly Label[]): Spread {
  const values = y as readonly number[];
  return {
    min: values.reduce((a, b) => Math.min(a, b)),
    mean: values.reduce((a, b) => a + b) / values.length,
    max: values.reduce((a, b) => Math.max(a, b)),
  };
}

function scoreNumbers(
  model: RegressionModel,
  { X, y, predicted, trainedOn = y }: ScoredRows,
): NumberFigures & { warnings: string[] } {
  const truth = y as readonly number[];
  const errorsOf = (values: readonly number[]): Errors => ({
    rmse: rmse()(truth, values),
    mae: mae()(truth, values),
    r2: r2()(truth, values),
  });
  const ranges = X && rangesOf(model, X);
  const held = ranges?.filter(({ low, high }, row) => low <= truth[row] && truth[row] <= high);
  return {
    testRows: truth.length,
    ...errorsOf(predicted as readonly number[]),
    baseline: errorsOf(new Array(truth.length).fill(spreadOf(trainedOn).mean)),
    coverage: held && held.length / truth.length,
    warnings: [],
  };
}

function tables(figures: NumberFigures & NamedTarget): string[] {
  const rowOf = (name: string, errors: Errors): string[] => [
    name,
    ...USUAL.map((key) => MEASURES[key].format(errors[key], figures)),
  ];
  const table = formatTable(
    [rowOf("the model", figures), rowOf("always the mean", figures.baseline)],
    {
      header: ["", ...USUAL.map((key) => MEASURES[key].title)],
      align: ["left", "right", "right", "right"],
    },
  );
  return [
    `${table}\nMAE is the average miss. RMSE counts large misses more. An R² of 1 is perfect.`,
  ];
}

function verdict(figures: NumberFigures & NamedTarget): string[] {
  const { target, testRows, baseline, coverage } = figures;
  return [
    `Test RMSE: ${amount(figures.rmse, figures)} (${target}, ${count(testRows, "row")})`,
    `Always answering the mean: ${amount(baseline.rmse, figures)}`,
    ...(coverage === undefined
      ? []
      : [`The ${RANGE_NAME} ranges hold ${percent(coverage)} of the true values.`]),
  ];
}

export const REGRESSION: TaskCommands<{ readonly spread: Spread }, NumberFigures> = {
  measures: MEASURES,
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
  tables,
  verdict,
};
