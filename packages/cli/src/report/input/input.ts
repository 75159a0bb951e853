// What a report is made from. Whatever is particular to one table is data of these shapes.
import type { Table } from "@sepal/datasets";
import type { Executor, Label, Predictor } from "@sepal/models";
import type { GoalFlags } from "../../flags/flags.js";
import type { Section } from "../blocks.js";
import type { Basis, Control } from "../figures.js";
import type { About, EarlierModel, FeatureRanking, Provenance, Report, Saved } from "../report.js";

export interface ReportInput {
  readonly about: About;
  readonly source: Provenance;
  /** Every row and column, before any cleaning. */
  readonly table: Table;
  /** For each row of the table, what to call it and its label, if it has one. */
  readonly names: readonly string[];
  readonly labels: readonly (Label | null)[];
  /** The rows that cleaning keeps, in the order that decides every split. */
  readonly rows: readonly number[];
  /** Why each of the others was removed. */
  readonly removed: ReadonlyMap<number, string>;
  /** For each row of the table, its group, where some rows belong together. */
  readonly groups?: Int32Array;
  /** The columns that the honest estimate uses, and why it does not use each of the others. */
  readonly features: readonly string[];
  readonly leftOut: ReadonlyMap<string, string>;
  /** Columns that should equal the sum of others. */
  readonly sums: Readonly<Record<string, readonly string[]>>;
  readonly notes: readonly string[];
  /** The columns to plot against each other, or null for the two that tell the classes apart best. */
  readonly scatter: readonly [x: string, y: string] | null;
  /** Finds the model, and has it answer for rows that it has not seen. */
  assess(settings: Settings): Promise<Assessment>;
}

export type Progress = (fraction: number) => void;

export interface Settings extends Omit<GoalFlags, "positive"> {
  readonly seed: number;
  /** The number of splits to score on, where the user gave one. */
  readonly folds?: number;
  readonly pool?: Executor;
  /** Runs one step of the work, and may show how far it is. */
  stage<Result>(label: string, work: (onProgress: Progress) => Promise<Result>): Promise<Result>;
}

/** A model's answers for rows of the table. A row may come more than once. */
export interface Predictions {
  readonly rows: readonly number[];
  readonly predicted: readonly Label[];
  /** The positive class's probability, or the number. */
  readonly scores: readonly number[];
  /** For classes, the probability of the likeliest. */
  readonly confidences: readonly number[];
}

/** A model's answers for rows that it did not learn from, in one dealing of the rows into folds. */
export interface Fold extends Predictions {
  readonly model: Predictor;
  readonly draw: number;
}

export interface Assessment {
  /** The model that the report is about. It has a profile. */
  readonly model: Predictor;
  /** What the figures rest on: answers for labelled rows that no choice saw. */
  readonly tested: Predictions;
  /** Between them, they answer for every row. */
  readonly folds: readonly Fold[];
  readonly basis: Omit<Basis, "rows" | "level" | "isGrouped">;
  /** The labelled rows that the figures leave out, and why. */
  readonly unscored?: { readonly rows: readonly number[]; readonly reason: string };
  /** By default, the true labels are shuffled against the scores. */
  readonly control?: Control;
  readonly saved?: Saved;
  readonly supplement?: Supplement;
}

/** What every step of the analysis works from. */
export interface Context extends Omit<Settings, "folds">, Assessment {
  readonly input: ReportInput;
  /** The rows that the figures are counted in. */
  readonly scoredRows: readonly number[];
}

/** What a program about one table adds to its report. */
export interface Supplement {
  /** Further keys for the JSON. */
  readonly json: object;
  /** These stand in for the ranking of the columns in use. */
  readonly features: FeatureRanking[];
  readonly earlier: EarlierModel;
  /** A section to come before the method. */
  section(report: Report): Section;
}
