// What the commands leave to the task. Each task's folder fills it in.
import type { Table } from "@sepal/datasets";
import type { MetricLike, Problem } from "@sepal/eval";
import type { Cell, ColumnSchema } from "@sepal/linalg";
import type { Estimator, Label, Predictor, RunOptions } from "@sepal/models";

/** A metric as the commands show it. */
export interface Measure {
  readonly title: string;
  readonly metric: MetricLike & { readonly higherIsBetter: boolean };
  /** `target` has the unit of an error. */
  format(value: number, target: NamedTarget): string;
}

export interface NamedTarget {
  readonly target: string;
  /** What its cells were written with, such as "$" or "kg". */
  readonly unit?: string;
}

/** Rows to score a model on. */
export interface ScoredRows extends NamedTarget {
  readonly X: Table;
  readonly y: readonly Label[];
  /** What the baseline learns from, where they were held out. Otherwise it learns from `y`. */
  readonly trainedOn?: readonly Label[];
}

/** A model's answers for some rows, in each form of output. */
export interface Answers {
  /** The first is the answer itself. */
  readonly columns: readonly { readonly name: string; cellAt(row: number): Cell }[];
  /** The members of a row's JSON object. */
  json(row: number): string;
  /** For a person to read. */
  lines(row: number): string[];
}

/** `Summary` is what results say of the target, and `Figures` what they say of a model's answers. */
export interface TaskCommands<Summary = object, Figures = object> {
  /** By their keys in JSON. The first ranks models. */
  readonly measures: Readonly<Record<string, Measure>>;
  /** The measure that ranks models which are level on the first. */
  readonly tieBreak: string;
  /** What the baseline always answers. */
  readonly baseline: string;

  summarise(y: readonly Label[], model?: Predictor): Summary;
  /** What follows the target's name. */
  describe(summary: Summary & NamedTarget): string;

  /** What `train --out` fits, where a saved model should do more than the one that was scored. */
  toSave?(estimator: Estimator, problem: Problem, seed: number): Estimator;

  /** How to read a model's target in a new file. */
  targetColumn(model: Predictor, name: string): ColumnSchema;

  score(
    model: Predictor,
    rows: ScoredRows,
    options: RunOptions,
  ): Promise<Figures & { readonly testRows: number; readonly warnings: string[] }>;
  tables(figures: Figures & NamedTarget): string[];
  verdict(figures: Figures & NamedTarget): string[];
}
