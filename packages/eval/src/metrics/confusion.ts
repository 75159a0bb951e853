import type { Label } from "@sepal/models";
import { sum } from "../stats/summary.js";
import { outcomeOfLabels, type ScoreOptions } from "./class-outcome.js";
import { averageOver, classScore, fRatio, PRECISION, RECALL } from "./precision-recall.js";
import { tallyOf } from "./tally.js";

export interface ConfusionMatrix<L extends Label = Label> {
  /** The labels of the truth and the predictions together, sorted, unless they were given. */
  readonly classes: readonly L[];
  /** `counts[i][j]` is the rows of class `i` that were predicted as class `j`, or their weight. */
  readonly counts: number[][];
}

export interface ClassScores {
  readonly precision: number;
  readonly recall: number;
  readonly f1: number;
  /** The rows that truly are of the class, or their weight. */
  readonly support: number;
}

export interface ClassificationReport<L extends Label = Label> {
  readonly perClass: (ClassScores & { readonly label: L })[];
  readonly accuracy: number;
  readonly macro: ClassScores;
  readonly weighted: ClassScores;
  readonly warnings: string[];
}

/** How often each class was predicted as each class. `formatConfusionMatrix` prints it. */
export function confusionMatrix<L extends Label>(
  yTrue: ArrayLike<L>,
  yPred: ArrayLike<L>,
  options?: ScoreOptions,
): ConfusionMatrix<L> {
  const { classes, truth, predicted, weights } = outcomeOfLabels(yTrue, yPred, options);
  const counts = classes.map(() => new Array<number>(classes.length).fill(0));
  for (let row = 0; row < truth.length; row++) {
    counts[truth[row]][predicted[row]] += weights ? weights[row] : 1;
  }
  return { classes: classes as readonly L[], counts };
}

/** Precision, recall and F1 for each class, and averaged. `formatClassificationReport` prints it. */
export function classificationReport<L extends Label>(
  yTrue: ArrayLike<L>,
  yPred: ArrayLike<L>,
  options?: ScoreOptions,
): ClassificationReport<L> {
  const outcome = outcomeOfLabels(yTrue, yPred, options);
  const tally = tallyOf(outcome);
  const warnings: string[] = [];
  const [precision, recall, f1] = [PRECISION, RECALL, fRatio(1)].map((ratio) =>
    outcome.classes.map((_, code) =>
      classScore(ratio, outcome, tally, code, (message) => warnings.push(message)),
    ),
  );
  const summarise = (of: (scores: number[]) => number, support: number): ClassScores => ({
    precision: of(precision),
    recall: of(recall),
    f1: of(f1),
    support,
  });
  const total = sum(tally.actual);
  return {
    perClass: outcome.classes.map((label, code) => ({
      label: label as L,
      ...summarise((scores) => scores[code], tally.actual[code]),
    })),
    accuracy: sum(tally.correct) / total,
    macro: summarise((scores) => averageOver(scores, tally.actual, "macro"), total),
    weighted: summarise((scores) => averageOver(scores, tally.actual, "weighted"), total),
    warnings,
  };
}
