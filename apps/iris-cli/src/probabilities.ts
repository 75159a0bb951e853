import type { Table } from "@sepal/datasets";
import { withProgress } from "@sepal/eval/cli";
import type { Matrix } from "@sepal/linalg";
import type { Model } from "@sepal/models";
import { withThreads } from "./threads.js";

/** Fewer rows are done before a worker could start. */
const FEW_ROWS = 500;

/** A saved model's probabilities, on as many threads as pay. */
export async function probabilitiesFor(model: Model, X: Table, threads?: number): Promise<Matrix> {
  if (X.rowCount < FEW_ROWS) return model.predictProba(X);
  return withThreads(threads, (pool) =>
    withProgress("Predicting", (onProgress) => model.predictProbaAsync(X, { pool, onProgress })),
  );
}
