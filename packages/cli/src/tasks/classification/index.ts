import { accuracy, balancedAccuracy, f1, logLoss } from "@sepal/eval";
import { showList } from "@sepal/linalg";
import type { Label, Model } from "@sepal/models";
import { encodeLabels } from "@sepal/models/internal";
import { percent, threeDecimals } from "../../render/numbers.js";
import { count } from "../../terminal/output.js";
import type { TaskCommands } from "../task-commands.js";
import { type ClassFigures, classTables, classVerdict, scoreClasses } from "./scores.js";

export const CLASSIFICATION: TaskCommands<{ readonly classes: readonly Label[] }, ClassFigures> = {
  measures: {
    accuracy: { title: "accuracy", metric: accuracy(), format: percent },
    balancedAccuracy: { title: "balanced", metric: balancedAccuracy(), format: percent },
    macroF1: { title: "macro F1", metric: f1({ average: "macro" }), format: threeDecimals },
    logLoss: { title: "log loss", metric: logLoss(), format: threeDecimals },
  },
  tieBreak: "logLoss",
  baseline: "majority",
  summarise: (y, model?: Model) => ({ classes: (model ?? encodeLabels(y)).classes }),
  describe: ({ classes }) =>
    `with ${count(classes.length, "class", "classes")}: ${showList(classes, String)}`,
  // As text, so that a label of another type is an unseen class and not a refusal.
  targetColumn: ({ metadata, classes }: Model, name) => ({
    ...metadata.target,
    name,
    kind: "string",
    categories: classes.map(String),
  }),
  score: scoreClasses,
  tables: classTables,
  verdict: classVerdict,
};
