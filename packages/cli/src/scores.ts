import {
  type ClassificationReport,
  type ConfusionMatrix,
  type CrossValidation,
  classificationReport,
  confidenceIntervals,
  confusionMatrix,
} from "@sepal/eval";
import type { Label } from "@sepal/models";

/** How well predictions match the truth. */
export interface Scores {
  readonly testRows: number;
  readonly correct: number;
  readonly accuracy: number;
  readonly confusionMatrix: ConfusionMatrix;
  readonly report: Omit<ClassificationReport, "warnings" | "accuracy">;
}

/** Where the true accuracy lies, with 95% confidence. */
export interface Range {
  readonly low: number;
  readonly high: number;
}

export async function accuracyInterval(result: CrossValidation<Label, "accuracy">): Promise<Range> {
  // Every metric in the result would be resampled, and only this one is shown.
  const metrics = { accuracy: result.metrics.accuracy };
  const { low, high } = (await confidenceIntervals({ ...result, metrics })).accuracy;
  return { low, high };
}

export function scoresOf(truth: readonly Label[], predicted: readonly Label[]): Scores {
  const { accuracy, perClass, macro, weighted } = classificationReport(truth, predicted);
  return {
    testRows: truth.length,
    correct: truth.filter((label, row) => label === predicted[row]).length,
    accuracy,
    confusionMatrix: confusionMatrix(truth, predicted),
    report: { perClass, macro, weighted },
  };
}
