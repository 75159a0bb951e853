export * from "./baseline/index.js";
export * from "./bayes/index.js";
export * from "./boosting/index.js";
export * from "./compose/index.js";
export type {
  ClassAnswer,
  Note,
  PredictOneOptions,
  Reason,
  RowAnswer,
  ValueAnswer,
} from "./contract/answer.js";
export type { AsyncFitOptions, Estimator } from "./contract/estimator.js";
export type { PredictionInterval } from "./contract/estimator-definition.js";
export type { Explanation } from "./contract/explanation.js";
export type { ColumnProfile, Estimate, Metadata, Profile } from "./contract/metadata.js";
export type { Predictor } from "./contract/predictor.js";
export type { Groups } from "./data/groups.js";
export type { Input } from "./data/input.js";
export type { Label } from "./data/labels.js";
export type { InputColumn } from "./data/schema.js";
export type { TaskName } from "./data/task.js";
export type { FitOptions } from "./data/training-set.js";
export * from "./ensemble/index.js";
export * from "./linear/index.js";
export * from "./neighbors/index.js";
export * from "./neural/index.js";
export { type LoadOptions, loadModel, type Saved, saveModel } from "./persist/save.js";
export * from "./preprocess/index.js";
export type { Executor, RunOptions } from "./runtime/drivers.js";
export * from "./tabular/index.js";
export type { ClassWeight } from "./tasks/class-weight.js";
export type { Model } from "./tasks/classification-model.js";
export type { Classifier } from "./tasks/classifier.js";
export type { PredictIntervalOptions, RegressionModel } from "./tasks/regression-model.js";
export type { Regressor } from "./tasks/regressor.js";
export type { FittedTransformer, Transformer } from "./transform/transformer.js";
export * from "./tree/index.js";
export { createPool, type Pool, type PoolOptions } from "./workers/pool.js";
