import type { Split } from "@sepal/eval";
import type { Estimator } from "@sepal/models";
import { inTurn } from "../analysis/in-turn.js";
import { labelledRows, sampleOf } from "../analysis/samples.js";
import type { Fold, Progress, ReportInput, Settings } from "../input/input.js";
import { predictRows } from "./predictions.js";

/** A split of the labelled rows, and what to fit on it. */
export interface FoldFit extends Split {
  readonly estimator: Estimator;
  readonly draw: number;
}

/** Each model answers for its test rows, and for every row with no label. */
export function fitFolds(
  input: ReportInput,
  fits: readonly FoldFit[],
  { pool }: Pick<Settings, "pool">,
  onProgress: Progress,
): Promise<Fold[]> {
  const labelled = labelledRows(input);
  const unlabelled = input.rows.filter((row) => input.labels[row] === null);
  return inTurn(fits, onProgress, async ({ train, test, estimator, draw }, onProgress) => {
    const [seen, held] = [train, test].map((side) => Array.from(side, (at) => labelled[at]));
    const { X, y, groups } = sampleOf(input, seen);
    const model = await estimator.fitAsync(X, y, { groups, pool, onProgress });
    return { model, draw, ...(await predictRows(input, model, [...held, ...unlabelled])) };
  });
}
