// What `test` says of a classifier's probabilities.
import type { Table } from "@sepal/datasets";
import { logLoss, type Metric, rocAuc, type Scorer, type Scores } from "@sepal/eval";
import { selectRows, show } from "@sepal/linalg";
import type { Label, Model, RunOptions, ThresholdedDetails } from "@sepal/models";
import { innerOf, pick } from "@sepal/models/internal";
import { percent, threeDecimals } from "../../render/numbers.js";
import type { Predicted, ScoredRows } from "../task-commands.js";
import { classFinder } from "./labels.js";

export interface ProbabilityFigures {
  readonly logLoss: number;
  /** Of more than two classes, the mean of each against the rest. */
  readonly rocAuc: number;
  /** The probability from which it answers a class, or null if it answers the likeliest. */
  readonly threshold: { readonly positive: Label; readonly value: number } | null;
}

/** More probabilities than this are not kept, so that many classes do not exhaust memory. */
const MOST_PROBABILITIES = 2 ** 25;

export async function predictClasses(
  model: Model,
  X: Table,
  options: RunOptions,
): Promise<Predicted> {
  if (X.rowCount * model.classes.length > MOST_PROBABILITIES)
    return { predicted: await model.predictAsync(X, options) };
  const probabilities = await model.predictProbaAsync(X, options);
  return { predicted: model.labelsOf(probabilities), probabilities };
}

/** A score over the rows whose true class the model has. It gives the others no probability. */
export function scoreKnown(
  metric: Scorer,
  model: Model,
  { y, predicted, probabilities }: ScoredRows,
): number {
  const classOf = classFinder(model);
  const found = new Map([...new Set(y)].map((label) => [label, classOf(label)]));
  const rows = [...y.keys()].filter((row) => found.get(y[row]) !== undefined);
  const truth = rows.map((row) => found.get(y[row]) as Label);
  const { classes } = model;
  if (metric.needs === "labels")
    return (metric as Metric)(truth, pick(predicted, rows), { classes });
  if (!probabilities) return Number.NaN;
  return (metric as Metric<Scores>)(truth, selectRows(probabilities, rows), { classes });
}

function thresholdOf(model?: Model): ProbabilityFigures["threshold"] {
  if (!model) return null;
  if (model.kind !== "thresholded") return thresholdOf(innerOf(model) as Model | undefined);
  const { positive, threshold } = model as Model & ThresholdedDetails;
  return { positive, value: threshold };
}

export function scoreProbabilities(model: Model, rows: ScoredRows): ProbabilityFigures {
  return {
    logLoss: scoreKnown(logLoss(), model, rows),
    rocAuc: scoreKnown(rocAuc(), model, rows),
    threshold: thresholdOf(model),
  };
}

export function probabilityLines({ logLoss, rocAuc, threshold }: ProbabilityFigures): string[] {
  return [
    `Log loss: ${threeDecimals(logLoss)}   ROC AUC: ${threeDecimals(rocAuc)}`,
    threshold
      ? `Threshold: it answers ${show(threshold.positive)} from a probability of ${percent(threshold.value)}.`
      : "Threshold: none was set, so it answers the likeliest class.",
  ];
}
