import { formatTable, type LeaderboardEntry } from "@sepal/eval";
import type { HeldOutRow, Range, TrainResult } from "../results.js";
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

function leaderboardTable(entries: readonly LeaderboardEntry[], result: TrainResult): string {
  const { title, format } = TASKS[result.task].measures[result.estimate?.metric ?? result.metric];
  const rows = entries.map(({ name, score, weight }) => [
    name,
    Number.isNaN(score) ? "-" : format(score, result),
    weight > 0 ? percent(weight) : "",
  ]);
  const table = formatTable(rows, {
    header: ["candidate", title, "weight"],
    align: ["left", "right", "right"],
  });
  return `What was tried. It was chosen by these scores, so go by those below.\n${table}`;
}

function withInterval(
  key: string,
  score: number,
  { low, high }: Range,
  result: TrainResult,
): string {
  const { format } = TASKS[result.task].measures[key];
  const [shown, from, to] = [score, low, high].map((value) => format(value, result));
  return `${shown} (95% interval ${from} to ${to})`;
}

function estimateLine(estimate: NonNullable<TrainResult["estimate"]>, result: TrainResult): string {
  const { metric, score, baseline } = estimate;
  const { title, format } = TASKS[result.task].measures[metric];
  // The task has given the baseline of its first measure.
  const against =
    baseline === undefined || metric === TASKS[result.task].usual[0]
      ? ""
      : `, against the baseline's ${format(baseline, result)}`;
  return `Expected ${title}: ${withInterval(metric, score, estimate, result)}${against}`;
}

function verdict(result: TrainResult): string {
  const { task, metric, testRows, estimate, cv } = result;
  const { title } = TASKS[task].measures[metric];
  return [
    ...TASKS[task].verdict(result),
    estimate && estimateLine(estimate, result),
    cv &&
      `Cross-validated ${title}, ${cv.folds} folds: ${withInterval(metric, Number(cv[metric]), cv.interval, result)}`,
    !cv && testRows < FEW_TEST_ROWS && "So few rows give a rough score. --cv 5 scores every row.",
  ]
    .filter(Boolean)
    .join("\n");
}

export function trainText(result: TrainResult): (string | undefined)[] {
  const { trainRows, testRows, leaderboard, loss, predictions } = result;
  const parts = leaderboard
    ? `${count(testRows, "row")} scored in folds that had no part in the choice`
    : `${count(trainRows, "row")} to train on and ${count(testRows, "row")} held out`;
  const split = `${parts}, ${splitRule(result)}`;
  return [
    heading(result, result.rows, ["Model", modelOf(result)], ["Split", split]),
    leaderboard && leaderboardTable(leaderboard, result),
    loss && lossTable(loss),
    predictions && predictionTable(predictions),
    ...TASKS[result.task].tables(result),
    verdict(result),
  ];
}
