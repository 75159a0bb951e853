// What the commands leave to the task. Each task's folder fills it in.
import type { Table } from "@sepal/datasets";
import type { AutoDetails, AutoOptions, Problem, Scorer } from "@sepal/eval";
import type { Cell, ColumnSchema, Matrix } from "@sepal/linalg";
import type { Estimator, Label, Predictor, RunOptions } from "@sepal/models";
import type { GoalFlags } from "../flags/flags.js";

export type Targeted = Pick<Problem, "y" | "target">;

/** A metric as the commands show it. */
export interface Measure {
  readonly title: string;
  /** Whether it means nothing until that class is named. */
  readonly isOfOneClass?: boolean;
  metric(problem: Targeted, flags: GoalFlags): Scorer;
  /** `target` has the unit of an error. */
  format(value: number, target: NamedTarget): string;
}

export interface NamedTarget {
  readonly target: string;
  /** What its cells were written with, such as "$" or "kg". */
  readonly unit?: string;
}

export interface Predicted {
  readonly predicted: readonly Label[];
  readonly probabilities?: Matrix;
}

/** A model's answers, beside the true ones. */
export interface ScoredRows extends NamedTarget, Predicted {
  readonly y: readonly Label[];
  /** The rows themselves, where the model has seen none of them. */
  readonly X?: Table;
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
  /** By their keys in JSON, which `--metric` takes. */
  readonly measures: Readonly<Record<string, Measure>>;
  /** Those that `compare` always shows. By default the first ranks models. */
  readonly usual: readonly string[];
  /** The one that the automatic model lowers by default. It also breaks ties. */
  readonly loss: string;
  /** What the baseline always answers. */
  readonly baseline: string;

  summarise(y: readonly Label[], model?: Predictor): Summary;
  /** What follows the target's name. */
  describe(summary: Summary & NamedTarget): string;

  /** The baseline, as an estimator. */
  simplest(): Estimator;
  automatic(options: AutoOptions): Estimator<AutoDetails>;
  /** What a model of one kind needs around it to do its best by a metric. */
  tuned?(estimator: Estimator, metric: Scorer): Estimator;
  /** What `train --out` fits, where a saved model should do more than the one that was scored. */
  toSave?(estimator: Estimator, problem: Problem, seed: number): Estimator;

  /** How to read a model's target in a new file. */
  targetColumn(model: Predictor, name: string): ColumnSchema;

  predict(model: Predictor, X: Table, options: RunOptions): Promise<Predicted>;
  /** NaN where the rows do not define it. */
  scoreBy(metric: Scorer, model: Predictor, rows: ScoredRows): number;
  figures(model: Predictor, rows: ScoredRows): Figures & { testRows: number; warnings: string[] };
  tables(figures: Figures & NamedTarget): string[];
  verdict(figures: Figures & NamedTarget): string[];
}
