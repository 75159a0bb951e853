export { type BaselineDetails, type BaselineOptions, baseline } from "./baseline/baseline.js";
export { type GaussianNBDetails, type GaussianNBOptions, gaussianNB } from "./bayes/gaussian-nb.js";
export {
  type AutoPrepareDetails,
  type AutoPrepareOptions,
  autoPrepare,
} from "./compose/auto-prepare.js";
export {
  type ColumnAction,
  type ColumnGroup,
  type ColumnName,
  type ColumnsDetails,
  type ColumnsOptions,
  columns,
} from "./compose/columns.js";
export { type ChainDetails, type PipelineDetails, pipeline } from "./compose/pipeline.js";
export {
  type ThresholdedDetails,
  type ThresholdedOptions,
  thresholded,
} from "./compose/thresholded.js";
export { type AsyncFitOptions, Classifier, type FitOptions } from "./contract/classifier.js";
export type { Executor, RunOptions } from "./contract/drivers.js";
export type { Explanation } from "./contract/explanation.js";
export type { Input, InputColumn } from "./contract/input.js";
export type { Label } from "./contract/labels.js";
export type { Model } from "./contract/model.js";
export type { ClassWeight } from "./contract/training-set.js";
export type { FittedTransformer, Transformer } from "./contract/transformer.js";
export { type AdaBoostDetails, type AdaBoostOptions, adaBoost } from "./ensemble/ada-boost.js";
export {
  type GradientBoostingDetails,
  gradientBoosting,
} from "./ensemble/boosting/gradient-boosting.js";
export type { GradientBoostingOptions } from "./ensemble/boosting/options.js";
export {
  type ExtraTreesOptions,
  extraTrees,
  type ForestDetails,
  type RandomForestOptions,
  randomForest,
} from "./ensemble/forest.js";
export {
  type LogisticRegressionDetails,
  type LogisticRegressionOptions,
  logisticRegression,
} from "./linear/logistic-regression.js";
export { type PCADetails, type PCAOptions, pca } from "./linear/pca.js";
export {
  type KNeighborsDetails,
  type KNeighborsOptions,
  kNeighbors,
  type Neighbors,
} from "./neighbors/k-neighbors.js";
export type { FittedLayer } from "./neural/layers.js";
export { type MLPDetails, mlp } from "./neural/mlp.js";
export type { LayerWeights, MLPOptions } from "./neural/mlp-options.js";
export { type LoadOptions, loadModel, type Saved, saveModel } from "./persist/save.js";
export { type AffineOptions, affine } from "./preprocess/affine.js";
export { type ImputerDetails, type ImputerOptions, imputer } from "./preprocess/imputer.js";
export {
  type MinMaxScalerDetails,
  type MinMaxScalerOptions,
  minMaxScaler,
} from "./preprocess/min-max-scaler.js";
export { type OneHotDetails, type OneHotOptions, oneHot } from "./preprocess/one-hot.js";
export {
  fScores,
  type SelectKBestDetails,
  type SelectKBestOptions,
  selectKBest,
} from "./preprocess/select-k-best.js";
export { signedLog } from "./preprocess/signed-log.js";
export {
  type StandardScalerDetails,
  type StandardScalerOptions,
  standardScaler,
} from "./preprocess/standard-scaler.js";
export {
  type DecisionTreeDetails,
  type DecisionTreeOptions,
  decisionTree,
} from "./tree/decision-tree.js";
export { createPool, type Pool, type PoolOptions } from "./workers/pool.js";
