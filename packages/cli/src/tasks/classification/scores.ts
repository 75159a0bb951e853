import {
  type ClassificationReport,
  type ConfusionMatrix,
  classificationReport,
  confusionMatrix,
  formatClassificationReport,
  formatConfusionMatrix,
  type Scorer,
} from "@sepal/eval";
import { SepalError, show, showList } from "@sepal/linalg";
import type { Label, Model } from "@sepal/models";
import { percent } from "../../render/numbers.js";
import { count } from "../../terminal/output.js";
import type { ScoredRows } from "../task-commands.js";
import { classFinder, commonestFirst } from "./labels.js";
import {
  type ProbabilityFigures,
  probabilityLines,
  scoreKnown,
  scoreProbabilities,
} from "./probabilities.js";

/** A confusion matrix of more classes is wider than a terminal. */
const MOST_CLASSES_IN_MATRIX = 20;

/** Only `test` gives the figures of probabilities. */
export interface ClassFigures extends Partial<ProbabilityFigures> {
  readonly testRows: number;
  readonly correct: number;
  readonly accuracy: number;
  /** That of always answering the commonest class. */
  readonly baselineAccuracy: number;
  /** The labels that are none of the model's classes. */
  readonly unseen: Label[];
  readonly confusionMatrix: ConfusionMatrix;
  readonly report: Omit<ClassificationReport, "warnings" | "accuracy">;
}

export function scoreClasses(
  model: Model,
  rows: ScoredRows,
): ClassFigures & { warnings: string[] } {
  const { X, y, predicted: answers, target, trainedOn } = rows;
  // Only a new file can spell the classes in another way.
  const classOf = trainedOn
    ? (label: Label) => model.classes.find((known) => known === label)
    : classFinder(model);
  const classes = new Map([...new Set(y)].map((label) => [label, classOf(label)]));
  const unseen = [...classes.keys()].filter((label) => classes.get(label) === undefined);
  if (unseen.length === classes.size && !trainedOn) {
    throw new SepalError(
      "invalid-input",
      `Column ${show(target)} holds ${showList(unseen)}, but the model's classes are ${showList(model.classes)}. Check --target and --load.`,
    );
  }
  // Labels are compared within one type, and an unseen one may be of another.
  const isMixed = unseen.some((label) => typeof label !== typeof model.classes[0]);
  const alike = (labels: Label[]): Label[] => (isMixed ? labels.map(String) : labels);
  const truth = alike(y.map((label) => classes.get(label) ?? label));
  const predicted = alike([...answers]);

  const { accuracy, perClass, macro, weighted } = classificationReport(truth, predicted);
  const [commonest] = commonestFirst(trainedOn ?? truth);
  const unseenRows = y.filter((label) => classes.get(label) === undefined).length;
  const warning = `The model has never seen ${showList(unseen)}, so it gets ${count(unseenRows, "row")} wrong for that alone.`;
  return {
    testRows: truth.length,
    correct: truth.filter((label, row) => label === predicted[row]).length,
    accuracy,
    baselineAccuracy: truth.filter((label) => label === commonest).length / truth.length,
    ...(X && scoreProbabilities(model, rows)),
    unseen,
    confusionMatrix: confusionMatrix(truth, predicted),
    report: { perClass, macro, weighted },
    warnings: unseen.length > 0 ? [warning] : [],
  };
}

/** Accuracy counts a row of an unseen class as wrong, as the rest of the result does. */
export function scoreBy(metric: Scorer, model: Model, rows: ScoredRows): number {
  return metric.name === "accuracy"
    ? scoreClasses(model, { ...rows, X: undefined }).accuracy
    : scoreKnown(metric, model, rows);
}

export function classTables({ confusionMatrix, report, accuracy }: ClassFigures): string[] {
  return [
    confusionMatrix.classes.length <= MOST_CLASSES_IN_MATRIX
      ? `Confusion matrix\n${formatConfusionMatrix(confusionMatrix)}`
      : "The confusion matrix is too wide to show. --json has it.",
    formatClassificationReport({ ...report, accuracy, warnings: [] }),
  ];
}

export function classVerdict(figures: ClassFigures): string[] {
  const { accuracy, correct, testRows, baselineAccuracy } = figures;
  return [
    `Test accuracy: ${percent(accuracy)} (${correct.toLocaleString("en-US")} of ${count(testRows, "row")})`,
    `Always answering the commonest class: ${percent(baselineAccuracy)}`,
    ...("logLoss" in figures ? probabilityLines(figures as ProbabilityFigures) : []),
  ];
}
