import { type ErrorCode, SepalError, showList } from "@sepal/linalg";
import { type Classifier, train } from "../contract/classifier.js";
import { type Features, takeRows } from "../contract/features.js";
import { decisionsOf, probabilitiesInBlocks } from "../contract/inference.js";
import { type Routine, type Task, within } from "../contract/routine.js";
import { subset, type TrainingSet } from "../contract/training-set.js";

/** The share of a trial's progress that is put down to fitting. */
const FIT_SHARE = 0.9;

/** Specs to fit on some rows and to try on others. Quick fits travel several to an item. */
export interface FoldItem {
  /** Items with the same number have the same rows. */
  readonly fold: number;
  readonly train: Int32Array;
  readonly test: Int32Array;
  /** Indices into the shared specs. */
  readonly specs: readonly number[];
}

/** An error as plain data, which can cross threads. */
export interface FitFailure {
  readonly code: ErrorCode;
  readonly message: string;
}

/** Everything is in the order of the item's specs, and speaks of all classes of the shared data. */
export interface FoldResult {
  /** For each spec, a row of probabilities for each test row. */
  readonly probabilities: Float64Array;
  /** For each spec, a class index for each test row. */
  readonly decisions: Int32Array;
  readonly warnings: (readonly string[])[];
  readonly failures: (FitFailure | null)[];
}

interface Fold {
  readonly id: number;
  readonly training: TrainingSet;
  readonly held: Features;
  /** For each class of the training rows, its index among all classes. */
  readonly codes: readonly number[];
  readonly warning?: string;
}

function prepareFold(data: TrainingSet, item: FoldItem): Fold {
  const training = subset(data, item.train);
  const held = takeRows(data.features, item.test);
  if (training.classes.length === data.classes.length) {
    return { id: item.fold, training, held, codes: data.classes.map((_, code) => code) };
  }
  const codes = training.classes.map((label) => data.classes.indexOf(label));
  const absent = data.classes.filter((label) => !training.classes.includes(label));
  const warning = `No training row is of class ${showList(absent)}, so it cannot be predicted.`;
  return { id: item.fold, training, held, codes, warning };
}

/** Writes one spec's predictions to its slot of `result`, and returns the fit's warnings. */
function* fitAndPredict(
  spec: Classifier,
  { training, held, codes, warning }: Fold,
  { probabilities, decisions, failures }: FoldResult,
  slot: number,
): Routine<readonly string[]> {
  const [begun, fitted, done] = [0, FIT_SHARE, 1].map((share) => (slot + share) / failures.length);
  const model = yield* within(begun, fitted, train(spec, training));
  const own = yield* within(fitted, done, probabilitiesInBlocks(model, held));
  const decided = decisionsOf(model, own);
  const classCount = probabilities.length / decisions.length;
  for (let row = 0, at = slot * held.rows, cell = 0; row < held.rows; row++, at++) {
    decisions[at] = codes[decided[row]];
    for (let code = 0; code < codes.length; code++) {
      probabilities[at * classCount + codes[code]] = own.data[cell++];
    }
  }
  return warning ? [warning, ...model.warnings] : model.warnings;
}

function toFailure(error: unknown): FitFailure {
  return error instanceof SepalError
    ? { code: error.code, message: error.message }
    : { code: "fit-failed", message: String(error) };
}

/** The work of cross-validation and searches: fit on a fold's training rows, predict its test rows. */
export const foldTask: Task<
  { data: TrainingSet; specs: readonly Classifier[] },
  FoldItem,
  FoldResult
> = {
  name: "fold",
  open({ data, specs }) {
    // Kept from item to item, so that what a model caches about its features serves the next one.
    let fold: Fold | undefined;
    return {
      *run(item) {
        const count = item.specs.length;
        const result: FoldResult = {
          probabilities: new Float64Array(count * item.test.length * data.classes.length),
          decisions: new Int32Array(count * item.test.length),
          warnings: item.specs.map(() => []),
          failures: item.specs.map(() => null),
        };
        for (let slot = 0; slot < count; slot++) {
          try {
            if (fold?.id !== item.fold) fold = prepareFold(data, item);
            result.warnings[slot] = yield* fitAndPredict(
              specs[item.specs[slot]],
              fold,
              result,
              slot,
            );
          } catch (error) {
            result.failures[slot] = toFailure(error);
          }
          yield (slot + 1) / count;
        }
        return result;
      },
    };
  },
};
