// `@sepal/models/contract`: what it takes to write an estimator, or a tool that runs estimators.

export { ranksOf } from "../tree/rank/ranks.js";
export { type FitFailure, type FoldItem, type FoldResult, foldTask } from "../workers/fold-task.js";
export { defineClassifier, RUN_OPTIONS, train } from "./classifier.js";
export type {
  ClassifierDefinition,
  Contributions,
  Learned,
  TransformerDefinition,
  Warn,
} from "./definition.js";
export { runAsync, runSync } from "./drivers.js";
export {
  describeColumn,
  type FeatureColumn,
  type Features,
  takeColumns,
  takeRows,
  withValues,
} from "./features.js";
export { recordOf } from "./fitted.js";
export { decisionsOf, probabilitiesInBlocks, probabilitiesOf } from "./inference.js";
export { matchInput } from "./input.js";
export { compareLabels, type EncodedLabels, encodeLabels } from "./labels.js";
export { modelFrom } from "./model.js";
export { checkOptionNames, countOf, type OptionRules, resolveOptions } from "./options.js";
export { decideAtThreshold, positiveLabel } from "./positive-class.js";
export { fanOut, type Job, type Routine, type Task, within } from "./routine.js";
export * as rules from "./rules.js";
export {
  checkRowCount,
  classTotals,
  type TrainingSet,
  type TransformerSet,
  toTrainingSet,
  toWeights,
} from "./training-set.js";
export { defineTransformer } from "./transformer.js";
