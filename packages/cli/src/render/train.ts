import { formatTable } from "@sepal/eval";
import { printable } from "@sepal/linalg";
import type { HeldOutRow, TrainResult } from "../results.js";
import { count } from "../terminal/output.js";
import { heading } from "./heading.js";
import { percent, percentRange } from "./percent.js";
import { accuracyLine, scoreTables } from "./scores.js";

const MOST_LISTED_ROWS = 50;
const FEW_TEST_ROWS = 100;

function modelOf({ model, steps, options }: TrainResult): string {
  const settings = Object.entries(options).map(
    ([name, value]) => `${name}=${JSON.stringify(value)}`,
  );
  const pipeline = steps.join(" → ");
  return [model === steps.at(-1) ? pipeline : `${model}: ${pipeline}`, ...settings].join(", ");
}

function lossTable(points: NonNullable<TrainResult["loss"]>): string {
  const rows = points.map(({ epoch, loss }) => [epoch, loss]);
  return `Loss, summed over the training rows\n${formatTable(rows, { header: ["epoch", "loss"] })}`;
}

function predictionTable(predictions: readonly HeldOutRow[]): string {
  const rows = predictions
    .slice(0, MOST_LISTED_ROWS)
    .map(({ row, actual, predicted, probability }) => [
      row,
      actual,
      predicted,
      percent(probability),
      actual === predicted ? "" : "wrong",
    ]);
  const table = formatTable(rows, { header: ["row", "actual", "predicted", "probability"] });
  const rest = predictions.length - rows.length;
  return `Held-out predictions\n${table}${rest > 0 ? `\n--json has ${count(rest, "more row")}.` : ""}`;
}

function verdict(result: TrainResult): string {
  const { baselineAccuracy, testRows, cv, saved } = result;
  return [
    accuracyLine(result),
    `Always answering the commonest class: ${percent(baselineAccuracy)}`,
    cv &&
      `Cross-validated accuracy, ${cv.folds} folds: ${percent(cv.accuracy)} (95% interval ${percentRange(cv.interval)})`,
    !cv && testRows < FEW_TEST_ROWS && "So few rows give a rough score. --cv 5 scores every row.",
    saved &&
      `Saved to ${printable(saved.path)}: the same model, trained again on all ${count(saved.rows, "row")}.`,
  ]
    .filter(Boolean)
    .join("\n");
}

export function trainText(result: TrainResult): (string | undefined)[] {
  const { trainRows, testRows, seed, loss, predictions } = result;
  const split = `${count(trainRows, "row")} to train on and ${count(testRows, "row")} held out, seed ${seed}`;
  return [
    heading(result, result.rows, ["Model", modelOf(result)], ["Split", split]),
    loss && lossTable(loss),
    predictions && predictionTable(predictions),
    ...scoreTables(result),
    verdict(result),
  ];
}
