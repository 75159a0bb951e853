import type { Matrix } from "@sepal/linalg";
import type { Label, Model, Predictor, RunOptions } from "@sepal/models";
import { TASKS } from "../../tasks/index.js";
import type { Predictions, ReportInput } from "../input/input.js";

interface Answers {
  readonly predicted: ArrayLike<Label>;
  readonly probabilities?: Matrix;
}

/** `classes` are those of the probabilities' columns. A fold may have seen no positive row. */
export function predictionsOf(
  { about }: ReportInput,
  rows: readonly number[],
  { predicted, probabilities }: Answers,
  classes: readonly Label[] = [],
): Predictions {
  const answers = { rows, predicted: Array.from(predicted) };
  if (!probabilities) return { ...answers, scores: answers.predicted as number[], confidences: [] };
  const { data, cols } = probabilities;
  const code = classes.indexOf(about.positive as Label);
  return {
    ...answers,
    scores: rows.map((_, at) => (code < 0 ? 0 : data[at * cols + code])),
    confidences: rows.map((_, at) => Math.max(...data.subarray(at * cols, (at + 1) * cols))),
  };
}

export async function predictRows(
  input: ReportInput,
  model: Predictor,
  rows: readonly number[],
  options: RunOptions = {},
): Promise<Predictions> {
  const X = input.table.select(...input.features).take(rows);
  const answers = await TASKS[model.spec.task.name].predict(model, X, options);
  return predictionsOf(input, rows, answers, (model as Model).classes);
}

/** Those of the answers that can be checked. */
export function labelledOf({ labels }: ReportInput, parts: readonly Predictions[]): Predictions {
  const joined = <Key extends keyof Predictions>(key: Key): Predictions[Key] =>
    parts.flatMap((part) => part[key].filter((_, at) => labels[part.rows[at]] !== null)) as never;
  return {
    rows: joined("rows"),
    predicted: joined("predicted"),
    scores: joined("scores"),
    confidences: joined("confidences"),
  };
}
