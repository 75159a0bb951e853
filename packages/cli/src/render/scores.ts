import { formatClassificationReport, formatConfusionMatrix } from "@sepal/eval";
import type { TestResult } from "../results.js";
import type { Scores } from "../scores.js";
import { count } from "../terminal/output.js";
import { heading } from "./heading.js";
import { percent } from "./percent.js";

/** A confusion matrix of more classes is wider than a terminal. */
const MOST_CLASSES_IN_MATRIX = 20;

export function accuracyLine({ accuracy, correct, testRows }: Scores): string {
  return `Test accuracy: ${percent(accuracy)} (${correct.toLocaleString("en-US")} of ${count(testRows, "row")})`;
}

export function scoreTables({ confusionMatrix, report, accuracy }: Scores): string[] {
  return [
    confusionMatrix.classes.length <= MOST_CLASSES_IN_MATRIX
      ? `Confusion matrix\n${formatConfusionMatrix(confusionMatrix)}`
      : "The confusion matrix is too wide to show. --json has it.",
    formatClassificationReport({ ...report, accuracy, warnings: [] }),
  ];
}

export function testText(result: TestResult): string[] {
  return [heading(result, result.testRows), ...scoreTables(result), accuracyLine(result)];
}
