// `@sepal/cli/report`: the command, and what a program needs to add a section of its own.
export { type Analysis, type AnalysisOptions, analyse, contextOf } from "./analysis/analyse.js";
export { rankFeatures } from "./analysis/features.js";
export { inTurn, sampleOf } from "./analysis/samples.js";
export { countsOf, differenceOf, estimateOf, score } from "./analysis/scoring.js";
export { addReportCommand, defineReport } from "./command.js";
export type {
  Context,
  Examples,
  PageParts,
  Progress,
  Protocol,
  ReportInput,
  Settings,
  Supplement,
} from "./input/input.js";
export { figure, pair, paragraphs, table } from "./page/blocks.js";
export { chart, dots, SERIES, SHARE } from "./page/charts.js";
export { type Html, html } from "./page/html.js";
export { renderPage } from "./page/page.js";
export { renderRanking } from "./ranking-csv.js";
export type { Counts, Difference, Estimate, FeatureRanking, Report } from "./report.js";
export { renderText } from "./terminal.js";
export * as text from "./text-blocks.js";
export * from "./wording/format.js";
