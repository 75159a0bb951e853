// What each command finds. `--json` prints these as they are, and the text is made from them.
// Each also has what its task says of the target and of the scores.
import type { ColumnChange, LeaderboardEntry, Problem } from "@sepal/eval";
import type { Label, TaskName } from "@sepal/models";
import type { Expectation } from "./monitor/expected.js";
import type { NamedTarget } from "./tasks/task-commands.js";

export interface Subject extends NamedTarget {
  readonly data: string;
  readonly task: TaskName;
  /** The columns in use. */
  readonly features: readonly string[];
  /** What was inferred, chosen or left out. */
  readonly notes: string[];
  /** Reasons to doubt the scores. */
  readonly warnings: string[];
}

/** What `train` and `compare` both say of their input. */
export interface DataSummary extends Subject {
  readonly rows: number;
  readonly leftOut: Problem["leftOut"];
  readonly seed: number;
  /** Whether some rows stay together on one side of every split. */
  readonly grouped: boolean;
  /** The column by which later rows are scored. */
  readonly time?: string;
  /** Where the table has dates, a score on shuffled rows and one on the latest. */
  readonly laterRows?: {
    readonly column: string;
    readonly metric: string;
    readonly shuffled: number;
    readonly later: number;
  };
}

/** Where the true score lies, with 95% confidence. */
export interface Range {
  readonly low: number;
  readonly high: number;
}

/** Each measure by its key, over the predictions of all folds, and the first one's interval. */
export interface Validated {
  readonly interval: Range;
  readonly [measure: string]: unknown;
}

export interface HeldOutRow {
  readonly row: number;
  readonly actual: Label;
  readonly predicted: Label;
  readonly probability: number;
}

export interface HeldOutScores {
  readonly trainRows: number;
  readonly testRows: number;
  /** The chosen measure, or the automatic model's own. `baseline` is that of using no column. */
  readonly estimate?: Range & {
    readonly metric: string;
    readonly score: number;
    readonly baseline?: number;
  };
  /** `scores` has each fold's. */
  readonly cv?: Validated & { readonly folds: number; readonly scores: number[] };
  /** What the automatic model tried. */
  readonly leaderboard?: LeaderboardEntry[];
  /** For a network, the loss as it fell. */
  readonly loss?: { readonly epoch: number; readonly loss: number }[];
  /** The held-out rows, if the recipe lists them. `row` counts the rows of data from 1. */
  readonly predictions?: HeldOutRow[];
}

export interface TrainResult extends DataSummary, HeldOutScores {
  readonly model: string;
  readonly steps: string[];
  readonly options: Record<string, unknown>;
  /** The measure that `cv` leads with. */
  readonly metric: string;
  readonly saved?: { readonly path: string; readonly rows: number };
}

export interface TestResult extends Subject {
  readonly testRows: number;
  /** Null for a model that has no estimate. */
  readonly expected: Expectation | null;
  /** The columns that changed since training. Null for a model that has no profile. */
  readonly drift: ColumnChange[] | null;
}

export interface ComparedModel extends Validated {
  readonly model: string;
}

export interface FailedModel {
  readonly model: string;
  readonly reason: string;
}

export interface CompareResult extends DataSummary {
  /** The measure that ranks the models. */
  readonly metric: string;
  readonly folds: number;
  /** Fewer than `rows` where the table was sampled. */
  readonly comparedRows: number;
  /** The best first. */
  readonly models: ComparedModel[];
  /** The models that could not be fitted on this table. */
  readonly failed: FailedModel[];
}
