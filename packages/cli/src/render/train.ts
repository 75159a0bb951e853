import { formatTable } from "@sepal/eval";
import type { HeldOutRow, TrainResult } from "../results.js";
import { TASKS } from "../tasks/index.js";
import { count } from "../terminal/output.js";
import { heading, splitRule } from "./heading.js";
import { percent } from "./numbers.js";

const MOST_LISTED_ROWS = 50;
const FEW_TEST_ROWS = 100;

function modelOf({ model, steps, options }: TrainResult): string {
  const settings = Object.entries(options).map(
    ([name, value]) => `${name}=${JSON.stringify(value)}`,
  );
  const pipeline = steps.join(" → ");
  return [steps.at(-1)?.startsWith(model) ? pipeline : `${model}: ${pipeline}`, ...settings].join(
    ", ",
  );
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

function validatedLine(cv: NonNullable<TrainResult["cv"]>, result: TrainResult): string {
  const [[key, { title, format }]] = Object.entries(TASKS[result.task].measures);
  const [score, low, high] = [Number(cv[key]), cv.interval.low, cv.interval.high].map((value) =>
    format(value, result),
  );
  return `Cross-validated ${title}, ${cv.folds} folds: ${score} (95% interval ${low} to ${high})`;
}

function verdict(result: TrainResult): string {
  const { task, testRows, cv } = result;
  return [
    ...TASKS[task].verdict(result),
    cv && validatedLine(cv, result),
    !cv && testRows < FEW_TEST_ROWS && "So few rows give a rough score. --cv 5 scores every row.",
  ]
    .filter(Boolean)
    .join("\n");
}

export function trainText(result: TrainResult): (string | undefined)[] {
  const { trainRows, testRows, loss, predictions } = result;
  const split = `${count(trainRows, "row")} to train on and ${count(testRows, "row")} held out, ${splitRule(result)}`;
  return [
    heading(result, result.rows, ["Model", modelOf(result)], ["Split", split]),
    loss && lossTable(loss),
    predictions && predictionTable(predictions),
    ...TASKS[result.task].tables(result),
    verdict(result),
  ];
}
