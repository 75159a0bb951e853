// `@sepal/models/contract`: what it takes to write an estimator. docs/your-own-estimator.md has each name.
export { type Rule, rules } from "@sepal/linalg/options";
export type { Contributions, Learned, Warn } from "../contract/definition.js";
export { defineEstimator, train } from "../contract/estimator.js";
export type { EstimatorDefinition } from "../contract/estimator-definition.js";
export { outputsOf } from "../contract/inference.js";
export { estimatorRule, modelRule } from "../contract/nested-rules.js";
export { type FeatureColumn, type Features, takeColumns, withValues } from "../data/features.js";
export { subset, type TrainingSet } from "../data/training-set.js";
export type { Processor, Routine } from "../runtime/job.js";
export { fanOut, within } from "../runtime/routine.js";
export { classTotals } from "../tasks/class-weight.js";
export {
  type ClassificationSet,
  type ClassifierDefinition,
  defineClassifier,
} from "../tasks/classifier.js";
export {
  defineRegressor,
  type RegressionSet,
  type RegressorDefinition,
} from "../tasks/regressor.js";
export {
  defineTransformer,
  type TransformerDefinition,
  type TransformerSet,
} from "../transform/transformer.js";
