import { SepalError } from "@sepal/linalg";
import type { Input, Label, Model, RunOptions } from "@sepal/models";
import {
  checkOptionNames,
  modelFrom,
  type Routine,
  RUN_OPTIONS,
  recordOf,
  runAsync,
  runSync,
  train,
  within,
} from "@sepal/models/contract";
import type { CandidateResult, Choice, Plan } from "../validate/plan.js";
import { openStudy, ROW_OPTIONS, type RowOptions } from "../validate/study.js";
import { resolve } from "../validate/trials.js";

/** What the model that a search gives has beyond an ordinary one. Saving leaves these out. */
export interface SearchDetails<Params> extends Omit<Choice<Params>, "spec"> {
  /** Every candidate, in the order in which they were listed. */
  readonly results: CandidateResult<Params>[];
}

/**
 * An estimator that makes a choice on inner folds of its training rows, then fits the winner on all
 * of them. Cross-validating it is nested cross-validation.
 */
export class Search<Params = unknown, Details = unknown> {
  /** How `crossValidate` and other searches run it. */
  readonly plan: Plan<Params>;

  constructor(plan: Plan<Params>) {
    this.plan = plan;
    Object.freeze(this);
  }

  /** Chooses, and returns the winner fitted on all the rows. */
  fit<L extends Label>(
    X: Input,
    y: ArrayLike<L>,
    options: RowOptions = {},
  ): Model<L> & Details & SearchDetails<Params> {
    checkOptionNames("fit", options, ROW_OPTIONS);
    return runSync(this.#train(X, y, options));
  }

  /** `fit`, with threads, progress and abort. It gives the same model. */
  async fitAsync<L extends Label>(
    X: Input,
    y: ArrayLike<L>,
    options: RowOptions & RunOptions = {},
  ): Promise<Model<L> & Details & SearchDetails<Params>> {
    checkOptionNames("fitAsync", options, [...ROW_OPTIONS, ...RUN_OPTIONS]);
    return runAsync(this.#train(X, y, options), options);
  }

  *#train<L extends Label>(
    X: Input,
    y: ArrayLike<L>,
    options: RowOptions,
  ): Routine<Model<L> & Details & SearchDetails<Params>> {
    const study = openStudy(X, y, options, this.plan.fits);
    const [resolved] = yield* resolve(study, [{ estimator: this }]);
    if ("failure" in resolved)
      throw new SepalError(resolved.failure.code, resolved.failure.message);

    const { spec, ...choice } = resolved.chosen as Choice;
    const { done, total } = study.fits;
    const record = recordOf(yield* within(done / total, 1, train(spec, study.data)));
    const warnings = [...resolved.warnings, ...record.warnings];
    const model = modelFrom(
      spec,
      { ...record, warnings },
      { ...choice, results: resolved.results?.() },
    );
    return model as Model<L> & Details & SearchDetails<Params>;
  }
}
