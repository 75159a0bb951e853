import { autoClassifier, tuneThreshold } from "@sepal/eval";
import { showList } from "@sepal/linalg";
import { baseline, type Classifier, type Label, type Model } from "@sepal/models";
import { encodeLabels } from "@sepal/models/internal";
import { count } from "../../terminal/output.js";
import type { TaskCommands } from "../task-commands.js";
import { CLASS_MEASURES } from "./measures.js";
import { predictClasses } from "./probabilities.js";
import { type ClassFigures, classTables, classVerdict, scoreBy, scoreClasses } from "./scores.js";

export const CLASSIFICATION: TaskCommands<{ readonly classes: readonly Label[] }, ClassFigures> = {
  measures: CLASS_MEASURES,
  usual: ["accuracy", "balancedAccuracy", "macroF1", "logLoss"],
  loss: "logLoss",
  baseline: "majority",
  summarise: (y, model?: Model) => ({ classes: (model ?? encodeLabels(y)).classes }),
  describe: ({ classes }) =>
    `with ${count(classes.length, "class", "classes")}: ${showList(classes, String)}`,
  simplest: baseline,
  automatic: autoClassifier,
  tuned: (estimator, metric) =>
    metric.needs === "labels" && metric.positive !== null
      ? tuneThreshold(estimator as Classifier, { metric })
      : estimator,
  // As text, so that a label of another type is an unseen class and not a refusal.
  targetColumn: ({ metadata, classes }: Model, name) => ({
    ...metadata.target,
    name,
    kind: "string",
    categories: classes.map(String),
  }),
  predict: predictClasses,
  scoreBy,
  figures: scoreClasses,
  tables: classTables,
  verdict: classVerdict,
};
