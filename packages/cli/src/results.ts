// What each command finds. `--json` prints these as they are, and the text is made from them.
import type { Label } from "@sepal/models";
import type { DataSummary } from "./input/problem.js";
import type { Range, Scores } from "./scores.js";

export interface FoldAccuracy {
  readonly folds: number;
  /** Over the predictions of all folds. */
  readonly accuracy: number;
  readonly interval: Range;
  /** Each fold's accuracy. */
  readonly scores: number[];
}

export interface HeldOutScores extends Scores {
  readonly trainRows: number;
  /** The accuracy on the held-out rows of always answering the commonest class. */
  readonly baselineAccuracy: number;
  /** For a network, the loss as it fell. */
  readonly loss?: { readonly epoch: number; readonly loss: number }[];
  /** For the study, the held-out rows. `row` counts the rows of data from 1. */
  readonly predictions?: HeldOutRow[];
}

export interface TrainResult extends DataSummary, HeldOutScores {
  readonly model: string;
  readonly steps: string[];
  readonly options: Record<string, unknown>;
  readonly cv?: FoldAccuracy;
  readonly saved?: { readonly path: string; readonly rows: number };
}

export interface HeldOutRow {
  readonly row: number;
  readonly actual: Label;
  readonly predicted: Label;
  readonly probability: number;
}

export interface TestResult extends Scores {
  readonly data: string;
  readonly target: string;
  readonly features: readonly string[];
  /** The model's classes. */
  readonly classes: readonly Label[];
  /** The file's labels that are none of them. */
  readonly unseen: Label[];
  readonly notes: string[];
  readonly warnings: string[];
}

export interface ComparedModel {
  readonly model: string;
  readonly accuracy: number;
  readonly interval: Range;
  readonly balancedAccuracy: number;
  readonly macroF1: number;
  readonly logLoss: number;
}

export interface FailedModel {
  readonly model: string;
  readonly reason: string;
}

export interface CompareResult extends DataSummary {
  readonly folds: number;
  /** Fewer than `rows` where the table was sampled. */
  readonly comparedRows: number;
  /** The most accurate first. */
  readonly models: ComparedModel[];
  /** The models that could not be fitted on this table. */
  readonly failed: FailedModel[];
}
