import type { Table } from "@sepal/datasets";
import type { Matrix } from "@sepal/linalg";
import type { Executor, Model } from "@sepal/models";
import { withProgress } from "./terminal/progress.js";

const TRIAL_ROWS = 256;
/** Shorter work loses more by starting workers and sending them the model than it gains. */
const WORTH_THREADS_MS = 1000;

/** Models differ ten-thousandfold in what a row costs, so a few rows are timed. */
function expectedTime(model: Model, X: Table): number {
  const trial = X.take(Int32Array.from({ length: TRIAL_ROWS }, (_, row) => row));
  // The first call also prepares the model and compiles its code.
  model.predictProba(trial);
  const start = performance.now();
  model.predictProba(trial);
  return ((performance.now() - start) * X.rowCount) / TRIAL_ROWS;
}

/** A model's probabilities, with threads and progress if they take long. */
export async function probabilitiesFor(model: Model, X: Table, pool?: Executor): Promise<Matrix> {
  const isQuick = X.rowCount < 8 * TRIAL_ROWS || expectedTime(model, X) < WORTH_THREADS_MS;
  if (isQuick) return model.predictProba(X);
  return withProgress("Predicting", (onProgress) =>
    model.predictProbaAsync(X, { pool, onProgress }),
  );
}
