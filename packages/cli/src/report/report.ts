// The result of a run: plain data, from which the page, the terminal and the JSON are all made.
import type { FindingKind, LaterRowsCheck } from "@sepal/eval";
import type { ColumnKind } from "@sepal/linalg";
import type { Label } from "@sepal/models";
import type { MetricName } from "./metric-names.js";

export interface Report {
  readonly about: About;
  readonly data: DataSummary;
  readonly features: FeatureRanking[];
  /** A model of an earlier analysis, to set beside the honest estimate. */
  readonly earlier: EarlierModel | null;
  readonly honest: Honest;
  readonly ranking: Ranking;
  readonly method: Method;
}

export type Noun = readonly [one: string, many: string];

export interface About {
  readonly title: string;
  readonly rankingTitle: string;
  readonly isFictional: boolean;
  /** What to call a row, and a row of the positive class. */
  readonly rowNoun: Noun;
  readonly positiveNoun: Noun;
  readonly target: string;
  readonly positive: Label;
  readonly negative: Label;
}

export interface Source {
  readonly file: string | null;
  readonly sha256: string | null;
  readonly credit: string | null;
}

export interface Method extends Source {
  readonly seed: number;
  readonly versions: { readonly sepal: string; readonly node: string };
  readonly command: string;
}

export interface DataSummary {
  /** Rows in the file, and those left after cleaning. */
  readonly rows: number;
  readonly kept: number;
  readonly positives: number;
  readonly negatives: number;
  readonly unlabelled: number;
  readonly removed: string[];
  readonly columns: ColumnUse[];
  readonly audit: AuditFinding[];
  readonly scatter: Scatter | null;
  /** What was inferred in reading the file and choosing the label. */
  readonly notes: readonly string[];
}

export interface ColumnUse {
  readonly name: string;
  readonly kind: ColumnKind;
  /** Missing values, among the rows that were kept. */
  readonly gaps: number;
  readonly positiveGaps: number;
  /** Why the honest estimate does not use it. */
  readonly leftOut: string | null;
}

export interface AuditFinding {
  readonly kind: FindingKind | "wrong-sums";
  readonly message: string;
  readonly columns: string[];
  /** Whether its rows were removed or kept together, or its columns left out. */
  readonly isResolved: boolean;
}

export interface Scatter {
  readonly x: string;
  readonly y: string;
  /** The rows that have both values. Of many, `points` is a sample. */
  readonly rows: number;
  readonly points: Point[];
}

export interface Point {
  readonly x: number;
  readonly y: number;
  readonly group: "positive" | "negative" | "unlabelled" | "removed";
}

export interface FeatureRanking {
  readonly title: string;
  readonly rows: number;
  /** In order of F score. */
  readonly features: FeatureScore[];
}

export interface FeatureScore {
  readonly name: string;
  readonly fScore: number;
  readonly importance: number;
  readonly publishedImportance?: number;
}

/** Counts added up over every split, and the scores of those totals. */
export interface Counts {
  readonly tp: number;
  readonly fp: number;
  readonly fn: number;
  readonly tn: number;
  readonly accuracy: number;
  readonly precision: number;
  readonly recall: number;
  /** The share of negatives that are not flagged. */
  readonly specificity: number;
  readonly f1: number;
  readonly f2: number;
}

export type Interval = readonly [low: number, high: number];

export interface Estimate extends Counts {
  readonly intervals: Record<"precision" | "recall" | "f1" | "f2" | "specificity", Interval>;
}

/** One score less another, on the same splits. */
export interface Difference {
  readonly first: number;
  readonly second: number;
  readonly value: number;
  readonly interval: Interval;
}

export interface EarlierModel {
  readonly name: string;
  /** A sentence on what it is. */
  readonly description: string;
  readonly estimate: Estimate;
}

export interface Honest extends Estimate {
  /** The candidate that the search chose most often. */
  readonly model: string;
  readonly metric: MetricName;
  readonly rocAuc: number;
  readonly averagePrecision: number;
  readonly rows: number;
  readonly positives: number;
  readonly splits: number;
  readonly innerSplits: number;
  /** Whether some rows belong together, and were kept on one side of every split. */
  readonly isGrouped: boolean;
  /** The column by which each split tests on later rows than it trains on. */
  readonly time: string | null;
  /** Where the table has dates and no time was named: one model on the latest rows, and on shuffled ones. */
  readonly laterRows: Pick<
    LaterRowsCheck,
    "column" | "metric" | "shuffled" | "later" | "isWorse"
  > | null;
  /** The coverage of every interval. */
  readonly level: number;
  readonly candidates: { readonly name: string; readonly timesChosen: number }[];
  readonly isInformed: boolean;
  /** Flagging every row, and how far the estimate is above that in `metric`. */
  readonly baseline: Counts;
  readonly gain: Difference;
  readonly curve: { readonly recall: number; readonly precision: number }[];
  readonly control: Control;
  readonly warnings: string[];
}

/** ROC AUC of the whole search, with the true labels and with each shuffle of them. */
export interface Control {
  readonly rows: number;
  readonly splits: number;
  readonly real: number;
  readonly shuffled: number[];
  readonly pValue: number;
}

export interface Ranking {
  readonly total: number;
  /** How many of the top rows are known positives, and how many have a label at all. */
  readonly top: { readonly size: number; readonly positives: number; readonly labelled: number }[];
  /** The head of the ranking. `--scores` writes all of it. */
  readonly rows: ExplainedRow[];
}

export interface RankedRow {
  readonly rank: number;
  /** Its position among the file's rows of data, from 1. */
  readonly row: number;
  readonly id: string;
  readonly label: Label | null;
  readonly score: number;
}

export interface ExplainedRow extends RankedRow {
  readonly drivers: Driver[];
}

export interface Driver {
  readonly feature: string;
  readonly value: number | string | boolean | null;
  /** What it added to the score. */
  readonly effect: number;
}
