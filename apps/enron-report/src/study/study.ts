// What a report is made from. Whatever is particular to one table is data of these shapes.
import type { Table } from "@sepal/datasets";
import type { Grid, Splitter } from "@sepal/eval";
import type { Classifier, Label } from "@sepal/models";
import type { About, PublishedScores, Source } from "../report.js";
import type { MetricName } from "./metrics.js";
import type { ModelKind, Options, Scaling } from "./published-models.js";

export interface Study {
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
  /** How to estimate, given the size of the labelled rows. */
  protocol(size: Size, settings: Settings): Protocol;
  readonly replay: Replay | null;
}

export interface Size {
  readonly rows: number;
  readonly columns: number;
  /** Rows of the rarer class. */
  readonly rare: number;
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
  /** Folds that hold out every row. Where they are `outer` itself, its results serve. */
  readonly ranking: Splitter;
  readonly control: { readonly cv: Splitter; readonly shuffles: number; readonly maxRows: number };
}

/** An earlier analysis, to be run again as it was described. */
export interface Replay {
  /** Whether the published figures are of this table. If not, none is shown. */
  readonly isPublished: boolean;
  /** Rows with none of these features are scored by no run, nor by the honest estimate. */
  readonly features: readonly string[];
  /** A derived feature. The runs that have it repeat, in order, those of the group `against`. */
  readonly ratio: Readonly<Record<"name" | "of" | "to" | "against", string>>;
  readonly rankings: readonly RankingPlan[];
  readonly groups: readonly RunGroup[];
  /** The run that the study settled on. */
  readonly chosen: string;
  readonly grids: readonly GridPlan[];
  /** Grids are searched on this many folds of what is left when this share is set aside. */
  readonly gridSplit: { readonly testSize: number; readonly folds: number };
  readonly shortcuts: readonly ShortcutPlan[];
}

export interface RankingPlan {
  readonly title: string;
  readonly features: readonly string[];
  readonly dropRows: readonly string[];
  readonly publishedImportances: Readonly<Record<string, number>>;
}

export interface RunGroup {
  readonly title: string;
  readonly features: readonly string[];
  readonly scaling: Scaling;
  /** The option that its runs vary, if they are a sweep. */
  readonly sweeps?: string;
  readonly runs: readonly RunPlan[];
}

interface RunPlan {
  readonly id: string;
  readonly model: ModelKind;
  readonly options?: Options;
  readonly published?: PublishedScores;
}

export interface GridPlan {
  readonly model: ModelKind;
  readonly grid: Grid;
  readonly publishedWinner: Options;
  /** The run that scored that winner. */
  readonly publishedRun: string;
}

/** A run of the study, or one of its models made more carefully. */
export type Variant =
  | { readonly run: string }
  | { readonly model: ModelKind; readonly best: number; readonly of: readonly string[] }
  | { readonly bestOf: readonly string[] };

export interface ShortcutPlan {
  readonly title: string;
  readonly remedy: string;
  readonly taken: Variant;
  readonly avoided: Variant;
}
