import type { Table } from "@sepal/datasets";
import type { Executor, Predictor, RunOptions } from "@sepal/models";
import { withProgress } from "./terminal/progress.js";

const TRIAL_ROWS = 256;
/** Shorter work loses more by starting workers and sending them the model than it gains. */
const WORTH_THREADS_MS = 1000;

/** Models differ ten-thousandfold in what a row costs, so a few rows are timed. */
function expectedTime(model: Predictor, X: Table): number {
  const trial = X.take(Int32Array.from({ length: TRIAL_ROWS }, (_, row) => row));
  // The first call also prepares the model and compiles its code.
  model.predict(trial);
  const start = performance.now();
  model.predict(trial);
  return ((performance.now() - start) * X.rowCount) / TRIAL_ROWS;
}

/** Does work that predicts `X`, with threads and progress if that takes long. */
export function predicting<Result>(
  model: Predictor,
  X: Table,
  pool: Executor | undefined,
  work: (options: RunOptions) => Promise<Result>,
): Promise<Result> {
  const isQuick = X.rowCount < 8 * TRIAL_ROWS || expectedTime(model, X) < WORTH_THREADS_MS;
  return isQuick
    ? work({})
    : withProgress("Predicting", (onProgress) => work({ pool, onProgress }));
}
