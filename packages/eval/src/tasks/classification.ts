import { Matrix, SepalError, show } from "@sepal/linalg";
import { encodeLabels, pick } from "@sepal/models/internal";
import { accuracy } from "../metrics/agreement.js";
import { type ClassOutcome, outcomeOfLabels } from "../metrics/class-outcome.js";
import { logLoss } from "../metrics/losses.js";
import { stratifiedKFold } from "../split/k-fold.js";
import type { Evaluation, Predicted, Stratum } from "./evaluation.js";

/** What a sample can miss altogether, one time in twenty: the "rule of three". */
const UNSEEN_ROWS = 3;

/** The model's classes come first, so that its columns hold. The rows may add others. */
function read(
  predictions: Predicted,
  { classes: known }: Partial<Pick<ClassOutcome, "classes">>,
): ClassOutcome {
  const { truth, predicted, probabilities, sampleWeight } = predictions;
  const added = encodeLabels(truth, "y").classes.filter((label) => !known?.includes(label));
  if (known && added.length > 0 && typeof added[0] !== typeof known[0]) {
    throw new SepalError(
      "invalid-input",
      `y has ${show(added[0])}, but the model's classes are ${show(known)}. Use one type for both.`,
    );
  }
  const outcome = outcomeOfLabels(truth, predicted, {
    classes: known && [...known, ...added],
    sampleWeight,
  });
  if (!probabilities) return outcome;
  const { rows, cols } = probabilities;
  const width = outcome.classes.length;
  if (rows !== truth.length || cols !== (known?.length ?? width)) {
    throw new SepalError(
      "shape-mismatch",
      `The probabilities are ${rows} by ${cols}, for ${truth.length} rows and the classes ${show(known ?? outcome.classes)}. Pass the model's as { classes }.`,
    );
  }
  if (cols === width) return { ...outcome, outputs: probabilities };
  const outputs = new Matrix(rows, width);
  for (let row = 0; row < rows; row++) outputs.data.set(probabilities.row(row), row * width);
  return { ...outcome, outputs };
}

/**
 * The outcome had a few rows of each of the two rarest classes gone the other way. No resampling
 * shows a miss where the sample has none, or a hit, so this bounds scores such as 18 of 18 or 0 of 18.
 */
function withUnseen(
  kind: "hits" | "misses",
  outcome: ClassOutcome,
  strata: readonly Stratum[],
): ClassOutcome {
  const { truth, classes } = outcome;
  const predicted = outcome.predicted.slice();
  const { rows, cols, data } = outcome.outputs;
  const outputs = new Matrix(rows, cols, data.slice());
  strata.slice(0, 2).forEach(({ code, predictionsPerRow }, side) => {
    const other = strata[1 - side]?.code ?? (code + 1) % classes.length;
    const answer = kind === "hits" ? code : other;
    let left = Math.round(UNSEEN_ROWS * predictionsPerRow);
    for (let at = 0; at < truth.length && left > 0; at++) {
      if (truth[at] !== code || (predicted[at] === code) === (kind === "hits")) continue;
      predicted[at] = answer;
      outputs.data.subarray(at * cols, (at + 1) * cols).fill(0)[answer] = 1;
      left--;
    }
  });
  return { ...outcome, predicted, outputs };
}

export const classification: Evaluation = {
  needs: ["labels", "probabilities", "answers"],
  metric: accuracy,
  loss: logLoss,
  splitter: stratifiedKFold,
  publish: ({ classes, truth, predicted, outputs, weights }: ClassOutcome) => ({
    truth: pick(classes, truth),
    predicted: pick(classes, predicted),
    probabilities: outputs,
    sampleWeight: weights,
  }),
  read,
  unseen: (outcome: ClassOutcome, strata) => [
    withUnseen("hits", outcome, strata),
    withUnseen("misses", outcome, strata),
  ],
};
