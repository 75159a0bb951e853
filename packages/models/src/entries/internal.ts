// `@sepal/models/internal`: what Sepal's own packages share. It may change in any release.
export { applySteps, fitSteps } from "../compose/steps.js";
export { predictInBlocks } from "../contract/blocks.js";
export { Estimator, modelWithState } from "../contract/estimator.js";
export { acceptedBy, recordOf, withOptions } from "../contract/fitted.js";
export { decisionsOf, innerOf } from "../contract/inference.js";
export { textsIn, usesOf } from "../contract/input-schema.js";
export { fitsOf, holdsMeta } from "../contract/meta.js";
export { modelFrom, Predictor } from "../contract/predictor.js";
export { ACCEPTS_ALL, describeColumn, findFeatures, takeRows } from "../data/features.js";
export { encodeGroups } from "../data/groups.js";
export { compareLabels, type EncodedLabels, encodeLabels } from "../data/labels.js";
export { matchInput } from "../data/match-input.js";
export {
  checkIsArray,
  checkRowCount,
  evenSample,
  gather,
  pick,
  range,
  rowsByCode,
} from "../data/rows.js";
export type { InputShape } from "../data/schema.js";
export type { Predictions, Targets, Task } from "../data/task.js";
export { FIT_OPTIONS, rowsOf, toTrainingSet, toWeights } from "../data/training-set.js";
export { estimateRule } from "../monitor/metadata-rule.js";
export { shareOfTrainingRows, sketchRows } from "../monitor/training-rows.js";
export { isFreeText, wordsOf } from "../preprocess/encode/words.js";
export { until } from "../runtime/deadline.js";
export { RUN_OPTIONS, runAsync, runSync } from "../runtime/drivers.js";
export { type Failure, fromFailure } from "../runtime/failure.js";
export { together } from "../runtime/together.js";
export * from "../stacked/index.js";
export { sortedQuantile, weightedQuantiles } from "../statistics/quantile.js";
export { weightedMean, withMeanOfOne } from "../statistics/weighted.js";
export { withMetadata } from "../tasks/answer/profiled.js";
export { decideAtThreshold, positiveLabel } from "../tasks/positive-class.js";
export { encodeNumbers } from "../tasks/regression.js";
export { type DetailsOf, inferTask, type SameTask, TASKS } from "../tasks/tasks.js";
export { transformed } from "../transform/transformer.js";
export { trainAsJob } from "../workers/fit-processor.js";
export {
  type FoldItem,
  type FoldOptions,
  type FoldResult,
  foldProcessor,
} from "../workers/fold-processor.js";
