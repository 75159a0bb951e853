// Apart from the rest of each task, so that `predict` starts without the metrics.
import type { Table } from "@sepal/datasets";
import type { Column } from "@sepal/linalg";
import type { Predictor, RunOptions, TaskName } from "@sepal/models";
import type { FileKind } from "../outputs.js";
import { answerClasses, CLASS_ANSWERS } from "./classification/answers.js";
import { holdsClasses } from "./classification/labels.js";
import { answerNumbers, holdsNumbers, NUMBER_ANSWERS } from "./regression/answers.js";
import type { Answers } from "./task-commands.js";

interface Answering {
  answer(model: Predictor, X: Table, options: RunOptions): Promise<Answers>;
  holdsTarget(model: Predictor, column: Column, file: Table): boolean;
  /** Matches the start of the CSV or JSON that those answers make. */
  readonly pattern: RegExp;
}

const ANSWERING: Record<TaskName, Answering> = {
  classification: { answer: answerClasses, holdsTarget: holdsClasses, pattern: CLASS_ANSWERS },
  regression: { answer: answerNumbers, holdsTarget: holdsNumbers, pattern: NUMBER_ANSWERS },
};

export const PREDICTIONS_FILE: FileKind = {
  name: "a file of predictions",
  recognises: (head) =>
    head === "[\n]\n" || Object.values(ANSWERING).some(({ pattern }) => pattern.test(head)),
};

/** Whether a column of a file could be a model's target, under another name. */
export function holdsTarget(model: Predictor, column: Column, file: Table): boolean {
  return ANSWERING[model.spec.task.name].holdsTarget(model, column, file);
}

export function answersOf(model: Predictor, X: Table, options: RunOptions): Promise<Answers> {
  return ANSWERING[model.spec.task.name].answer(model, X, options);
}
