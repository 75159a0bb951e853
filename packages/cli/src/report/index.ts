// `@sepal/cli/report`: what a program needs to bring a model and a section of its own.

export {
  isMetricName,
  METRIC_TITLES,
  type MetricName,
  type Metrics,
  metricsFor,
} from "../tasks/classification/metrics.js";
export { type Analysis, type AnalysisOptions, analyse } from "./analysis/analyse.js";
export { inTurn } from "./analysis/in-turn.js";
export { fScoresOf } from "./analysis/reliance.js";
export { labelledRows, type Sample, sampleOf } from "./analysis/samples.js";
export { countsOf, differenceOf, rangedCountsOf } from "./analysis/scoring.js";
export * from "./blocks.js";

export type { Control, Counts, Difference, RangedCounts } from "./figures.js";
export * from "./format.js";
export type { Assessment, Progress, ReportInput, Settings, Supplement } from "./input/input.js";
export { fitFolds } from "./models/folds.js";
export { predictionsOf } from "./models/predictions.js";
export { chart, dots, SERIES, SHARE } from "./page/charts.js";
export type { Html } from "./page/html.js";
export { renderPage } from "./page/page.js";
export { renderRanking } from "./ranking-csv.js";
export type { FeatureRanking, Report } from "./report.js";
export { featuresFigure } from "./sections/method.js";
export type { ManyClassFigures } from "./tasks/many-classes.js";
export type { NumberFigures } from "./tasks/number.js";
export type { TwoClassFigures } from "./tasks/two-classes.js";
export { renderText } from "./terminal.js";
