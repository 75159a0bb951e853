// What a report leaves to the task. Each task's module fills it in.
import type { Block } from "../blocks.js";
import type { Context, Progress } from "../input/input.js";
import type { About, Report } from "../report.js";

/** How the sections that all tasks share speak of this one. */
export interface Words {
  /** What a mean label is, as in "the share with churn = yes". */
  readonly meanLabel: string;
  /** What the model gives, as in "the predicted price". */
  readonly answer: string;
  /** The same, as a column's title. */
  readonly score: string;
  /** What a mean error is, as a column's title. */
  readonly error: string;
  /** For a mean label or a mean error. */
  formatMean(value: number): string;
  formatScore(value: number): string;
}

export interface ReportTask<Figures = object> {
  /** What the report's `honest` gains. */
  figures(context: Context, onProgress: Progress): Promise<Figures>;
  words(about: About): Words;
  /** How good it is, in one sentence. */
  headline(report: Report<Figures>): string;
  /** Whether it does better than the simplest alternative by more than chance. */
  beatsChance(report: Report<Figures>): boolean;
  /** The table beside the headline. */
  comparison(report: Report<Figures>): Block;
  advice(report: Report<Figures>): Block;
  /** The usual metrics, for the method. */
  metrics(report: Report<Figures>): Block;
}
