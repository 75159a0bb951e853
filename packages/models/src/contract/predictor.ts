import type { Input } from "../data/input.js";
import type { Label } from "../data/labels.js";
import { matchInput } from "../data/match-input.js";
import type { Task } from "../data/task.js";
import { type RunOptions, runAsync, runSync } from "../runtime/drivers.js";
import type { PredictOneOptions, RowAnswer } from "./answer.js";
import { predictInBlocks, predictOnPool } from "./blocks.js";
import type { AnyEstimator } from "./estimator-definition.js";
import { type Explanation, toExplanation } from "./explanation.js";
import { classWithDetails, type FitRecord, Fitted, recordOf } from "./fitted.js";
import { answersOf, contributionsOf, outputWidthOf } from "./inference.js";
import type { Estimate, Metadata } from "./metadata.js";

/** A row may have 1,000 outputs. Past this many in all, a block's are dropped once it has its answers. */
const OUTPUTS_AT_ONCE = 2 ** 22;

/** A fitted estimator of any task. `Answer` is the type of what it predicts. */
export abstract class Predictor<Answer extends Label = Label> extends Fitted<AnyEstimator> {
  /** What it knows of its training table. The commands and the automatic estimators fill it in. */
  get metadata(): Metadata {
    return structuredClone(recordOf(this).metadata ?? {});
  }

  /** The score to expect on new rows, if it was measured. */
  get estimate(): Estimate | undefined {
    return structuredClone(recordOf(this).metadata?.estimate);
  }

  /** An answer for each row. */
  predict(X: Input): Answer[] {
    const record = recordOf(this);
    const features = matchInput(X, record);
    const answers =
      features.rows * outputWidthOf(this) <= OUTPUTS_AT_ONCE
        ? answersOf(this, features)
        : runSync(predictInBlocks(this, features, "answers")).data;
    return this.spec.task.decode(record, answers) as Answer[];
  }

  /** `predict`, with threads, progress and abort. */
  async predictAsync(X: Input, options: RunOptions = {}): Promise<Answer[]> {
    const record = recordOf(this);
    const predicting = predictOnPool(this, matchInput(X, record), "answers", options.pool?.threads);
    return this.spec.task.decode(record, (await runAsync(predicting, options)).data) as Answer[];
  }

  /** The answer for one record, with reasons and notes, as plain JSON. */
  abstract predictOne(row: object, options?: PredictOneOptions): RowAnswer;

  /** What each feature contributed to each prediction. Linear, naive Bayes and tree models can say. */
  explain(X: Input): Explanation {
    return toExplanation(contributionsOf(this, matchInput(X, recordOf(this))), this.columns);
  }
}

type ModelClass = new (spec: AnyEstimator, record: never) => Predictor;

const modelClasses = new Map<Task, ModelClass>();

/**
 * A task with the class of its models. Only definers join the two, so that a program with just
 * transformers or metrics carries no code for predicting.
 */
export function withModelClass(task: Task, Model: ModelClass): Task {
  modelClasses.set(task, Model);
  return task;
}

/** A model from the record of its fit. `extras` are further properties, which saving leaves out. */
export function modelFrom<Extras extends object = object>(
  spec: AnyEstimator,
  record: FitRecord,
  extras?: Extras,
): Predictor & Extras {
  const base = modelClasses.get(spec.task) as new (
    spec: AnyEstimator,
    record: FitRecord,
  ) => Predictor;
  const model = new (classWithDetails(spec.definition, base))(spec, record);
  if (extras) Object.defineProperties(model, Object.getOwnPropertyDescriptors(extras));
  return Object.freeze(model) as Predictor & Extras;
}
