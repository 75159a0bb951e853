import { predictInBlocks } from "../contract/blocks.js";
import { type Estimator, train } from "../contract/estimator.js";
import { decisionsOf } from "../contract/inference.js";
import { withSchema } from "../contract/input-schema.js";
import { fitsOf } from "../contract/meta.js";
import type { Predictor } from "../contract/predictor.js";
import { type Features, takeRows } from "../data/features.js";
import type { Targets } from "../data/task.js";
import { rowsOf, subset, type TrainingSet } from "../data/training-set.js";
import { type Failure, toFitFailure } from "../runtime/failure.js";
import type { Processor, Routine, Runner } from "../runtime/job.js";
import { within } from "../runtime/routine.js";

/** For progress: predicting the test rows counts as this share of one plain fit. */
const PREDICTING_SHARE = 0.1;

export interface FoldOptions {
  /**
   * Whether the fitted models come back with their predictions.
   * @default false
   */
  readonly keepsModels?: boolean;
  /**
   * Whether early stopping watches the test rows. Their predictions then lean a little optimistic.
   * @default false
   */
  readonly stopsOnFold?: boolean;
}

interface Shared extends FoldOptions {
  readonly data: TrainingSet;
  readonly specs: readonly Estimator[];
}

/** Specs to fit on some rows and to try on others. Quick fits travel several to an item. */
export interface FoldItem {
  /** Items with the same number have the same rows. */
  readonly fold: number;
  readonly train: Int32Array;
  readonly test: Int32Array;
  /** Indices into the shared specs. */
  readonly specs: readonly number[];
}

/** Spec after spec, in the encoding of the shared data. One array for all is cheaper to send. */
export interface FoldResult {
  readonly outputs: Float64Array;
  readonly predicted: Targets;
  readonly warnings: (readonly string[])[];
  readonly failures: (Failure | null)[];
  readonly models: (Predictor | null)[];
}

interface Fold {
  readonly id: number;
  readonly training: TrainingSet;
  readonly held: Features;
}

function prepareFold({ data, stopsOnFold }: Shared, { fold: id, train, test }: FoldItem): Fold {
  const training = subset(data, train);
  const isSameEncoding = data.task.outputWidth(training) === data.task.outputWidth(data);
  if (!stopsOnFold || !isSameEncoding) return { id, training, held: takeRows(data.features, test) };
  const validation = rowsOf(data, test);
  return { id, training: { ...training, validation }, held: validation.features };
}

function emptyResult(data: TrainingSet, { specs, test }: FoldItem): FoldResult {
  const { task } = data;
  const rows = specs.length * test.length;
  return {
    outputs: new Float64Array(rows * task.outputWidth(data)),
    predicted: new (task.targetsOf(data).constructor as new (length: number) => Targets)(rows),
    warnings: specs.map(() => []),
    failures: specs.map(() => null),
    models: specs.map(() => null),
  };
}

/** Fills one spec's slot of `result`. */
function* fitAndPredict(
  { data, keepsModels }: Shared,
  spec: Estimator,
  { training, held }: Fold,
  result: FoldResult,
  slot: number,
): Routine<void> {
  const slots = result.models.length;
  const fitted = (slot + 1 - PREDICTING_SHARE / fitsOf(spec)) / slots;
  const model = yield* within(slot / slots, fitted, train(spec, training));
  const outputs = yield* within(fitted, (slot + 1) / slots, predictInBlocks(model, held));
  const own = { outputs, predicted: decisionsOf(model, outputs) };
  const warnings = [...model.warnings];
  const aligned = data.task.align?.(own, training, data, (text) => warnings.unshift(text)) ?? own;
  result.outputs.set(aligned.outputs.data, slot * aligned.outputs.data.length);
  result.predicted.set(aligned.predicted, slot * held.rows);
  result.warnings[slot] = warnings;
  if (keepsModels) result.models[slot] = withSchema(model, training.features);
}

class FoldRunner implements Runner<FoldItem, FoldResult> {
  readonly #shared: Shared;
  /** Kept from item to item, so that what a model caches about its features serves the next one. */
  #fold: Fold | undefined;

  constructor(shared: Shared) {
    this.#shared = shared;
  }

  *run(item: FoldItem): Routine<FoldResult> {
    const shared = this.#shared;
    const result = emptyResult(shared.data, item);
    for (let slot = 0; slot < item.specs.length; slot++) {
      try {
        if (this.#fold?.id !== item.fold) this.#fold = prepareFold(shared, item);
        yield* fitAndPredict(shared, shared.specs[item.specs[slot]], this.#fold, result, slot);
      } catch (error) {
        result.failures[slot] = toFitFailure(error);
      }
      yield (slot + 1) / item.specs.length;
    }
    return result;
  }
}

/** The work of cross-validation and searches: fit on a fold's training rows, predict its test rows. */
export const foldProcessor: Processor<Shared, FoldItem, FoldResult> = {
  name: "fold",
  open: (shared) => new FoldRunner(shared),
};
