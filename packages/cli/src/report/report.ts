// The result of a run: plain data, from which the page, the terminal and the JSON are all made.
import type { ColumnChange, FindingKind } from "@sepal/eval";
import type { ColumnKind } from "@sepal/linalg";
import type { Label } from "@sepal/models";
import type { Expectation } from "../monitor/expected.js";
import type { Basis, FollowUp, RangedCounts, Trust } from "./figures.js";

/** `Figures` is what its task says of the model's answers. */
export interface Report<Figures = object> {
  readonly about: About;
  readonly honest: Basis & Figures;
  /** Null for a number. */
  readonly followUp: FollowUp | null;
  /** The columns that the model relies on most. */
  readonly reliance: Reliance[];
  readonly trust: Trust;
  /** Null unless the model was loaded from a file. */
  readonly saved: Saved | null;
  readonly data: TableSummary;
  readonly features: FeatureRanking[];
  /** A model of an earlier analysis, to set beside the honest estimate. */
  readonly earlier: EarlierModel | null;
  readonly ranking: Ranking;
  readonly method: Method;
}

export type TargetKind = "twoClasses" | "manyClasses" | "number";

export type Noun = readonly [one: string, many: string];

export interface About {
  readonly title: string;
  readonly task: TargetKind;
  readonly rankingTitle: string;
  /** What to tell a reader before the list of rows. */
  readonly rankingCaution: string | null;
  readonly isFictional: boolean;
  /** What to call a row, and a row of the positive class. */
  readonly rowNoun: Noun;
  readonly positiveNoun: Noun;
  readonly target: string;
  readonly unit?: string;
  /** The class to find, and the other of two. */
  readonly positive: Label | null;
  readonly negative: Label | null;
}

export interface Provenance {
  readonly file: string | null;
  readonly sha256: string | null;
  readonly credit: string | null;
}

export interface Method extends Provenance {
  readonly seed: number;
  readonly versions: { readonly sepal: string; readonly node: string };
  readonly command: string;
}

export interface TableSummary {
  /** Rows in the file, and those left after cleaning. */
  readonly rows: number;
  readonly kept: number;
  readonly positives: number;
  readonly negatives: number;
  readonly unlabelled: number;
  readonly removed: string[];
  /** The rows that the figures leave out. `names` has the first of many. */
  readonly leftOutRows: {
    readonly reason: string;
    readonly rows: number;
    readonly names: string[];
  }[];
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
  readonly kind: FindingKind | "wrong-sums" | "leaking-zeros";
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
  /** The most telling first. */
  readonly features: FeatureScore[];
}

export interface FeatureScore {
  readonly name: string;
  readonly fScore: number;
  readonly importance: number;
  readonly publishedImportance?: number;
}

export interface Reliance {
  readonly column: string;
  /** Its share of how far the model's answers move when each column is shuffled in turn. */
  readonly importance: number;
  readonly isOrdered: boolean;
  /** Empty for free text. */
  readonly values: ValueEffect[];
}

export interface ValueEffect {
  /** A value or a range of them. Null is a missing value. */
  readonly value: string | null;
  readonly rows: number;
  /** The positive class's share of those rows, or their mean. */
  readonly actual: number;
  /** The model's mean answer, were every row given this value. */
  readonly modelled: number;
}

export interface Saved {
  readonly file: string;
  /** Each is null if the model was saved without what it takes. */
  readonly expected: Expectation | null;
  readonly drift: ColumnChange[] | null;
}

export interface EarlierModel {
  readonly name: string;
  /** A sentence on what it is. */
  readonly description: string;
  readonly estimate: RangedCounts;
}

export interface Ranking {
  readonly total: number;
  /** How many of the top rows are known positives, and how many have a label at all. */
  readonly top: { readonly size: number; readonly positives: number; readonly labelled: number }[];
  /** How many times the rows were dealt into folds. */
  readonly draws: number;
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
  readonly predicted: Label;
  /** The ranks that nine in ten draws gave it, if there were several. */
  readonly ranks?: readonly [best: number, worst: number];
  readonly drivers: Driver[];
}

export interface Driver {
  readonly feature: string;
  readonly value: number | string | boolean | null;
  /** About the column's median, or its commonest value. Free text has none. */
  readonly typical: number | string | boolean | null;
  /** What it added to the score. */
  readonly effect: number;
}
