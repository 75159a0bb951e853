import { foldsFor, type Problem } from "@sepal/eval";
import type { Estimator, Executor, Predictor } from "@sepal/models";
import type { TrainFlags } from "../flags/flags.js";
import { withFlags } from "../flags/spelling.js";
import type { LoadedProblem } from "../input/problem.js";
import type { HeldOutScores } from "../results.js";
import { withProgress } from "../terminal/progress.js";
import type { ChosenModel } from "./choose-model.js";
import type { Goal } from "./goal.js";
import { validate } from "./validate.js";

export interface Training {
  readonly flags: TrainFlags;
  readonly chosen: ChosenModel;
  readonly goal: Goal;
  readonly pool?: Executor;
}

/** What a way of training gives. Its problem has a time if later rows were scored. */
export interface Trained extends LoadedProblem {
  /** With `--out`, it has learnt from all rows. */
  readonly model: Predictor;
  readonly scores: HeldOutScores;
  readonly warnings: string[];
}

export function fit<Details>(
  label: string,
  estimator: Estimator<Details>,
  { X, y, groups }: Problem,
  pool?: Executor,
): Promise<Predictor & Details> {
  return withProgress(label, (onProgress) =>
    estimator.fitAsync(X, y, { groups, pool, onProgress }),
  );
}

/** What `--cv` asks for. */
export async function crossValidated(
  problem: Problem,
  { flags, chosen, goal, pool }: Training,
): Promise<{ cv?: HeldOutScores["cv"]; warnings: string[] }> {
  if (flags.cv === undefined) return { warnings: [] };
  const cv = foldsFor(problem, { cv: flags.cv, seed: flags.seed });
  const { pooled, scores } = await withProgress("Cross-validating", (onProgress) =>
    validate(chosen.estimator, problem, goal, { cv, pool, onProgress }),
  );
  return { cv: { folds: scores.length, ...pooled, scores }, warnings: cv.warnings.map(withFlags) };
}
