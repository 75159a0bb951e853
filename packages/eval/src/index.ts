export type { Estimate, Estimator, Groups } from "@sepal/models";
export { type AuditOptions, audit, findIdColumns } from "./audit/audit.js";
export type { Finding, FindingKind } from "./audit/finding.js";
export { withholdAddresses } from "./audit/text-columns.js";
export { type AutoDetails, autoClassifier, autoRegressor } from "./auto/auto.js";
export type { HeldOut } from "./auto/estimate.js";
export type { LeaderboardEntry } from "./auto/leaderboard.js";
export type { AutoOptions, Effort } from "./auto/options.js";
export {
  type DependenceOptions,
  type PartialDependence,
  partialDependence,
} from "./inspect/partial-dependence.js";
export {
  type ColumnImportance,
  type ImportanceOptions,
  type PermutationImportance,
  permutationImportance,
} from "./inspect/permutation-importance.js";
export { accuracy, balancedAccuracy, matthewsCorrelation } from "./metrics/agreement.js";
export {
  type CalibrationCurve,
  type CalibrationOptions,
  calibrationCurve,
} from "./metrics/calibration-curve.js";
export type { ScoreOptions, Scores } from "./metrics/class-outcome.js";
export {
  type ClassificationReport,
  type ClassScores,
  type ConfusionMatrix,
  classificationReport,
  confusionMatrix,
} from "./metrics/confusion.js";
export type { CurveOptions } from "./metrics/curve-input.js";
export {
  type PrecisionRecallCurve,
  precisionRecallCurve,
  type RocCurve,
  type RocCurveOptions,
  rocCurve,
} from "./metrics/curves.js";
export {
  mae,
  mape,
  type NumericMetric,
  type PinballOptions,
  pinballLoss,
  r2,
  rmse,
} from "./metrics/errors.js";
export { type CostOptions, expectedCost } from "./metrics/expected-cost.js";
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
export {
  type AverageOptions,
  type FBetaOptions,
  f1,
  fBeta,
  precision,
  recall,
} from "./metrics/precision-recall.js";
export { averagePrecision, type RankingOptions, rocAuc } from "./metrics/ranking.js";
export type { ChangeKind, ColumnChange } from "./monitor/changes.js";
export { type Drift, type DriftMonitor, drift, driftMonitor } from "./monitor/drift.js";
export { type ProfileOptions, withProfile } from "./monitor/profile.js";
export { checkFinite, type LeftOut } from "./problem/features.js";
export {
  checkLaterRows,
  type LaterRowsCheck,
  type LaterRowsOptions,
} from "./problem/later-rows.js";
export { findModelName, MODEL_NAMES, type ModelName } from "./problem/model-names.js";
export type { ProblemOptions } from "./problem/options.js";
export { type Problem, subsetOf, toProblem } from "./problem/problem.js";
export {
  fromRecipe,
  modelNamesFor,
  type Recipe,
  recipeFor,
} from "./problem/recipes.js";
export { type FoldOptions, foldsFor, holdOutFor, sampleOf } from "./problem/splits.js";
export { type TargetValues, targetIn } from "./problem/target.js";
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
export type { CandidateResult } from "./search/ranking.js";
export type { Search, SearchDetails, SearchOptions } from "./search/search.js";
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
export type { Split, SplitOptions, Splitter } from "./split/splitter.js";
export {
  type StratifiedGroupKFoldOptions,
  stratifiedGroupKFold,
} from "./split/stratified-group-k-fold.js";
export { type TimeSeriesSplitOptions, timeSeriesSplit } from "./split/time-series-split.js";
export {
  type TrainTestSplit,
  type TrainTestSplitOptions,
  trainTestSplit,
} from "./split/train-test-split.js";
export { type BlendDetails, type BlendOptions, blend } from "./stack/blend.js";
export { type CalibrateOptions, calibrate } from "./stack/calibrate.js";
export type { InnerFoldOptions } from "./stack/inner-folds.js";
export { withIntervals } from "./stack/with-intervals.js";
export { count as formatCount } from "./text/count.js";
export { formatClassificationReport, formatConfusionMatrix } from "./text/results.js";
export { formatTable, type TableCell, type TableOptions } from "./text/table.js";
export { describeUnused } from "./text/unused.js";
export type { Comparison, Interval } from "./uncertainty/bootstrap-intervals.js";
export {
  compareModels,
  confidenceIntervals,
  type IntervalOptions,
  type ScoredPredictions,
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
  type Validation,
} from "./validate/cross-validate.js";
export type { Choice } from "./validate/meta-estimator.js";
export type { CrossValidator } from "./validate/splits.js";
