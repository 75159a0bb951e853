import { formatTable, mae, r2, rmse } from "@sepal/eval";
import type { Label, RegressionModel } from "@sepal/models";
import { amount, percent } from "../../render/numbers.js";
import { count } from "../../terminal/output.js";
import type { NamedTarget, ScoredRows } from "../task-commands.js";
import { RANGE_NAME, rangesOf } from "./answers.js";
import { NUMBER_MEASURES, USUAL } from "./measures.js";

export interface Spread {
  readonly min: number;
  readonly mean: number;
  readonly max: number;
}

interface Errors {
  readonly rmse: number;
  readonly mae: number;
  readonly r2: number;
}

export interface NumberFigures extends Errors {
  readonly testRows: number;
  /** Those of always answering the mean. */
  readonly baseline: Errors;
  /** The share of the true values that the model's ranges hold, if it gives any. */
  readonly coverage?: number;
}

export function spreadOf(y: readonly Label[]): Spread {
  const values = y as readonly number[];
  return {
    min: values.reduce((a, b) => Math.min(a, b)),
    mean: values.reduce((a, b) => a + b) / values.length,
    max: values.reduce((a, b) => Math.max(a, b)),
  };
}

export function scoreNumbers(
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

export function numberTables(figures: NumberFigures & NamedTarget): string[] {
  const rowOf = (name: string, errors: Errors): string[] => [
    name,
    ...USUAL.map((key) => NUMBER_MEASURES[key].format(errors[key], figures)),
  ];
  const table = formatTable(
    [rowOf("the model", figures), rowOf("always the mean", figures.baseline)],
    {
      header: ["", ...USUAL.map((key) => NUMBER_MEASURES[key].title)],
      align: ["left", "right", "right", "right"],
    },
  );
  return [
    `${table}\nMAE is the average miss. RMSE counts large misses more. An R² of 1 is perfect.`,
  ];
}

export function numberVerdict(figures: NumberFigures & NamedTarget): string[] {
  const { target, testRows, baseline, coverage } = figures;
  return [
    `Test RMSE: ${amount(figures.rmse, figures)} (${target}, ${count(testRows, "row")})`,
    `Always answering the mean: ${amount(baseline.rmse, figures)}`,
    ...(coverage === undefined
      ? []
      : [`The ${RANGE_NAME} ranges hold ${percent(coverage)} of the true values.`]),
  ];
}
