// Fits the automatic model on one real table, given as an argument, in a process of its own.
import { readTable } from "@sepal/datasets/node";
import { type AutoDetails, autoClassifier, autoRegressor, type Effort, rmse } from "@sepal/eval";
import { type Estimator, type Label, type Model, type Predictor, saveModel } from "@sepal/models";
import type { AutoResult, TableRequest } from "./work.js";

/** A wrong answer that is given as certain costs this much, for every contender. */
const LEAST_PROBABILITY = 1e-6;
const TIMED_ROWS = 300;

const { contender, stem, target, isNumeric }: TableRequest = JSON.parse(process.argv[2]);

function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** Each test row's log loss, or its squared error. */
function rowLosses(model: Predictor, rows: object[], truth: Label[]): number[] {
  if (isNumeric)
    return model.predict(rows).map((value, row) => (Number(value) - Number(truth[row])) ** 2);
  const { classes } = model as Model;
  return (model as Model)
    .predictProba(rows)
    .toArray()
    .map(
      (shares, row) =>
        -Math.log(Math.max(shares[classes.indexOf(truth[row])] ?? 0, LEAST_PROBABILITY)),
    );
}

/** The mean loss with its standard error. For squared errors, those of its root. */
function summarise(losses: number[]): { loss: number; lossError: number } {
  const mean = losses.reduce((sum, loss) => sum + loss) / losses.length;
  const error =
    rmse()(
      losses,
      losses.map(() => mean),
    ) / Math.sqrt(losses.length);
  return isNumeric
    ? { loss: Math.sqrt(mean), lossError: error / (2 * Math.sqrt(mean)) }
    : { loss: mean, lossError: error };
}

function secondsForOneRow(model: Predictor, rows: object[]): number {
  const times = rows.slice(0, TIMED_ROWS).map((row) => {
    const began = performance.now();
    model.predict([row]);
    return (performance.now() - began) / 1000;
  });
  return times.sort((a, b) => a - b)[times.length >> 1];
}

const { X, y } = (await readTable(`${stem}.train.csv.gz`)).xy(target);
const estimator = (isNumeric ? autoRegressor : autoClassifier)({ effort: contender as Effort });
const began = cpuSeconds();
const model = (estimator as Estimator<AutoDetails>).fit(X, y as Label[]);
const seconds = cpuSeconds() - began;

const test = (await readTable(`${stem}.test.csv.gz`)).xy(target);
const rows = test.X.toRecords();
const result: AutoResult = {
  ...summarise(rowLosses(model, rows, test.y as Label[])),
  seconds,
  estimate: model.estimate,
  savedBytes: saveModel(model).length,
  rowSeconds: secondsForOneRow(model, rows),
};
console.log(JSON.stringify(result));
