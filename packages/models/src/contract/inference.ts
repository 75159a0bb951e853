// Prediction on features that are already checked, for the contract and for composite estimators.
import { Matrix, SepalError } from "@sepal/linalg";
import type { ClassifierDefinition, Contributions } from "./definition.js";
import type { Features } from "./features.js";
import { type Fitted, recordFor, recordOf, type Spec } from "./fitted.js";
import type { Routine, Task } from "./routine.js";

type FittedClassifier = Fitted<Spec<ClassifierDefinition>>;

const FIRST_BLOCK_ROWS = 128;
/** Larger blocks gain nothing, and what they leave for the collector adds to the peak. */
const MAX_BLOCK_ROWS = 8192;
const BLOCK_GROWTH = 4;
/** A block quicker than this may grow, and still end well within a pause's reach. */
const QUICK_BLOCK_MS = 15;

export function probabilitiesOf(model: FittedClassifier, features: Features): Matrix {
  const record = recordFor(model, features);
  if (features.rows === 0) return new Matrix(0, record.classes.length);
  return model.spec.definition.predictProba(record, features);
}

/** Each row's most probable class, and the first of them on a tie. */
export function mostProbable({ rows, cols, data }: Matrix): Int32Array {
  const codes = new Int32Array(rows);
  for (let row = 0, start = 0; row < rows; row++, start += cols) {
    let best = 0;
    // Arithmetic, where a branch would be mispredicted on every other row.
    for (let col = 1; col < cols; col++) {
      best += (col - best) * Number(data[start + col] > data[start + best]);
    }
    codes[row] = best;
  }
  return codes;
}

/** Each row's index into the model's classes. */
export function decisionsOf(model: FittedClassifier, probabilities: Matrix): Int32Array {
  return (
    model.spec.definition.decide?.(recordOf(model), probabilities) ?? mostProbable(probabilities)
  );
}

export function contributionsOf(
  model: FittedClassifier,
  features: Features,
): Required<Contributions> {
  const contributions = model.spec.definition.explain?.(recordFor(model, features), features);
  if (contributions)
    return { ...contributions, columns: contributions.columns ?? features.columns };
  throw new SepalError(
    "unsupported",
    `${model.kind} has no exact contributions. Use permutationImportance, or a linear, naive Bayes or tree model.`,
  );
}

export function* warmUp(model: FittedClassifier): Routine<void> {
  yield* model.spec.definition.warmUp?.(recordOf(model)) ?? [];
}

function sliceRows(features: Features, start: number, end: number): Features {
  const { cols, data, mayHaveGaps } = features;
  // Only a message about a gap needs to know where the rows came from.
  const rowIds =
    features.rowIds?.subarray(start, end) ??
    (mayHaveGaps ? new Int32Array(end - start).map((_, row) => start + row) : undefined);
  return { ...features, rows: end - start, data: data.subarray(start * cols, end * cols), rowIds };
}

/** `probabilitiesOf` with pauses. Blocks grow while they are quick, since models differ 1,000-fold. */
export function* probabilitiesInBlocks(
  model: FittedClassifier,
  features: Features,
): Routine<Matrix> {
  const { rows } = features;
  yield* warmUp(model);
  if (rows <= FIRST_BLOCK_ROWS) return probabilitiesOf(model, features);
  const result = new Matrix(rows, recordOf(model).classes.length);
  for (let start = 0, blockRows = FIRST_BLOCK_ROWS; start < rows; ) {
    const end = Math.min(rows, start + blockRows);
    const began = performance.now();
    result.data.set(
      probabilitiesOf(model, sliceRows(features, start, end)).data,
      start * result.cols,
    );
    const isQuick = performance.now() - began < QUICK_BLOCK_MS;
    if (isQuick && blockRows < MAX_BLOCK_ROWS) blockRows *= BLOCK_GROWTH;
    start = end;
    yield start / rows;
  }
  return result;
}

/** Probabilities for a range of rows. */
export const predictTask: Task<
  { model: FittedClassifier; features: Features },
  readonly [start: number, end: number],
  Float64Array
> = {
  name: "predict",
  open: ({ model, features }) => ({
    *run([start, end]) {
      return (yield* probabilitiesInBlocks(model, sliceRows(features, start, end))).data;
    },
  }),
};
