import type { Estimator } from "@sepal/models";
import type { Routine, TrainingSet } from "@sepal/models/contract";
import { fromFailure } from "@sepal/models/internal";
import { join, type Outcome, poolOutcomes } from "../metrics/outcome.js";
import { fitOnFolds } from "./fit-on-folds.js";
import { type CrossValidator, foldsOf } from "./splits.js";
import { WarningLog } from "./warning-log.js";

export interface OutOfFoldOutcome {
  readonly outcome: Outcome;
  /** For each prediction, its row in the data. */
  readonly rows: Int32Array;
  readonly warnings: string[];
}

/** An estimator's predictions for rows that it has not seen. `activity` opens each warning. */
export function* outOfFold(
  data: TrainingSet,
  estimator: Estimator,
  { cv, seed }: { readonly cv: CrossValidator; readonly seed?: number },
  activity: string,
): Routine<OutOfFoldOutcome> {
  const log = new WarningLog(activity);
  const outcomes: Outcome[] = [];
  const tests: Int32Array[] = [];
  yield* fitOnFolds(
    data,
    [estimator],
    foldsOf(data, cv, log.warn, seed),
    (result, { fold, split }) => {
      if ("failure" in result) throw fromFailure(result.failure);
      result.warnings.forEach(log.inFold(fold));
      outcomes.push(result.outcome);
      tests.push(split.test);
    },
  );
  return { outcome: poolOutcomes(outcomes), rows: join(tests), warnings: log.list(tests.length) };
}
