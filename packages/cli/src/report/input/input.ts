// What a report is made from. Whatever is particular to one table is data of these shapes.
import type { Table } from "@sepal/datasets";
import type { Problem, Splitter } from "@sepal/eval";
import type { Classifier, Executor, Input, Label } from "@sepal/models";
import type { Metrics } from "../analysis/metrics.js";
import type { MetricName } from "../metric-names.js";
import type { Section } from "../page/blocks.js";
import type { Content } from "../page/html.js";
import type { About, EarlierModel, FeatureRanking, Report, Source } from "../report.js";

export interface ReportInput {
  readonly about: About;
  readonly source: Source;
  /** Every row and column, before any cleaning. */
  readonly table: Table;
  /** For each row of the table, what to call it and its label, if it has one. */
  readonly names: readonly string[];
  readonly labels: readonly (Label | null)[];
  /** The rows that cleaning keeps, in the order that decides every split. */
  readonly rows: readonly number[];
  /** The columns that the honest estimate uses, and why it does not use each of the others. */
  readonly features: readonly string[];
  readonly leftOut: ReadonlyMap<string, string>;
  /** Columns that should equal the sum of others. */
  readonly sums: Readonly<Record<string, readonly string[]>>;
  readonly notes: readonly string[];
  /** The columns to plot against each other, or null for the two that tell the classes apart best. */
  readonly scatter: readonly [x: string, y: string] | null;
  /** What to choose by, unless the user says otherwise. */
  readonly metric: MetricName;
  /** What the library made of the table, with `rows` as indices in `table`. */
  readonly problem?: Problem;
  /** The rows of the honest estimate, where they are not all the labelled ones. */
  readonly scoredRows?: readonly number[];
  /** How to estimate on these rows. */
  protocol(sample: Sample, settings: Settings): Protocol;
  supplement?(context: Context): Promise<Supplement>;
}

export interface Settings {
  readonly seed: number;
  /** The number of outer splits, where the user gave one. */
  readonly folds?: number;
}

export interface Protocol {
  readonly candidates: Readonly<Record<string, Classifier>>;
  /** Whether the candidates were listed by someone who had seen this table. */
  readonly isInformed: boolean;
  /** The splits that score the search, and those on which it chooses. */
  readonly outer: Splitter;
  readonly inner: Splitter;
  /** Folds that hold out every row. */
  readonly ranking: Splitter;
  readonly control: { readonly cv: Splitter; readonly shuffles: number; readonly maxRows: number };
}

export type Progress = (fraction: number) => void;

/** What every step of the analysis works from. */
export interface Context {
  readonly input: ReportInput;
  readonly protocol: Protocol;
  readonly seed: number;
  /** What to choose by, among `metrics`. */
  readonly metric: MetricName;
  readonly metrics: Metrics;
  readonly pool?: Executor;
  /** Runs one step of the work, and may show how far it is. */
  stage<Result>(label: string, work: (onProgress: Progress) => Promise<Result>): Promise<Result>;
}

export interface Examples {
  readonly X: Input;
  readonly y: Label[];
  readonly groups?: Int32Array;
}

/** Some labelled rows of the table, ready to learn from. */
export interface Sample extends Examples, Pick<Problem, "task" | "time"> {
  readonly X: Table;
  readonly rows: readonly number[];
}

/** What a program about one table adds to its report. */
export interface Supplement {
  /** Further keys for the JSON. */
  readonly json: object;
  /** These stand in for the ranking of the columns in use. */
  readonly features: FeatureRanking[];
  readonly earlier: EarlierModel;
  /** Blocks of text, to follow the features. */
  text(report: Report): string[];
  /** A section to follow the features, and what to add to two others. */
  page(report: Report): PageParts;
}

export interface PageParts {
  readonly section: Section;
  readonly features: Content;
  readonly honest: Content;
}
