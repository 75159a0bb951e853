export { type AuditOptions, audit, findIdColumns } from "./audit/audit.js";
export type { Finding, FindingKind } from "./audit/finding.js";
export {
  type ColumnImportance,
  type ImportanceOptions,
  type PermutationImportance,
  permutationImportance,
} from "./inspect/permutation-importance.js";
export { accuracy, balancedAccuracy, matthewsCorrelation } from "./metrics/agreement.js";
export {
  type ClassificationReport,
  type ClassScores,
  type ConfusionMatrix,
  classificationReport,
  confusionMatrix,
} from "./metrics/confusion.js";
export {
  type CalibrationCurve,
  type CalibrationOptions,
  type CurveOptions,
  calibrationCurve,
  type PrecisionRecallCurve,
  precisionRecallCurve,
  type RocCurve,
  type RocCurveOptions,
  rocCurve,
} from "./metrics/curves.js";
export { brierScore, logLoss } from "./metrics/losses.js";
export {
  type CustomMetricOptions,
  customMetric,
  type Metric,
  type MetricContext,
  type MetricFunction,
  type MetricLike,
  type PositiveOption,
  type Scorer,
} from "./metrics/metric.js";
export type { ScoreOptions, Scores } from "./metrics/outcome.js";
export {
  type AverageOptions,
  type FBetaOptions,
  f1,
  fBeta,
  precision,
  recall,
} from "./metrics/precision-recall.js";
export { averagePrecision, type RankingOptions, rocAuc } from "./metrics/ranking.js";
export type { Grid, ParamsOf } from "./search/grid.js";
export { gridSearch } from "./search/grid-search.js";
export {
  type Distribution,
  logUniform,
  type RandomGrid,
  type RandomSearchOptions,
  randomInteger,
  randomSearch,
  uniform,
} from "./search/random-search.js";
export type { Search, SearchDetails } from "./search/search.js";
export type { SearchOptions } from "./search/select.js";
export { type TuneThresholdOptions, tuneThreshold } from "./search/tune-threshold.js";
export {
  groupKFold,
  type KFoldOptions,
  kFold,
  type RepeatedKFoldOptions,
  repeatedKFold,
  repeatedStratifiedKFold,
  stratifiedKFold,
} from "./split/k-fold.js";
export {
  type ShuffleSplitOptions,
  shuffleSplit,
  stratifiedShuffleSplit,
} from "./split/shuffle-split.js";
export type { Groups, Split, SplitOptions, Splitter } from "./split/splitter.js";
export { type TimeSeriesSplitOptions, timeSeriesSplit } from "./split/time-series-split.js";
export {
  type TrainTestSplit,
  type TrainTestSplitOptions,
  trainTestSplit,
} from "./split/train-test-split.js";
export { formatClassificationReport, formatConfusionMatrix } from "./text/results.js";
export { formatTable, type TableCell, type TableOptions } from "./text/table.js";
export {
  type Comparison,
  compareModels,
  confidenceIntervals,
  type Interval,
  type IntervalOptions,
} from "./uncertainty/intervals.js";
export {
  type PermutationTest,
  type PermutationTestOptions,
  permutationTest,
} from "./uncertainty/permutation-test.js";
export {
  type CrossValidateOptions,
  type CrossValidation,
  crossValidate,
  type FoldScores,
  type OutOfFold,
} from "./validate/cross-validate.js";
export type { CandidateResult, Choice, Estimator } from "./validate/plan.js";
export type { CrossValidator, RowOptions } from "./validate/study.js";
