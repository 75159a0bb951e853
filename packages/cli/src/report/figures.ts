// What a report says of a model's answers for rows that it had not seen.
import type { LaterRowsCheck } from "@sepal/eval";

export type Interval = readonly [low: number, high: number];

/** A figure with its interval. */
export interface Ranged {
  readonly value: number;
  readonly interval: Interval;
}

/** How the model was found and tested, whatever its task. */
export interface Basis {
  readonly model: string;
  /** What it was chosen by. */
  readonly metric: string;
  /** How it was chosen and tested, in paragraphs. */
  readonly description: string[];
  /** The rows that the figures are counted in. */
  readonly rows: number;
  readonly splits: number;
  /** Whether some rows belong together, and were kept on one side of every split. */
  readonly isGrouped: boolean;
  /** The column by which each split tests on later rows than it trains on. */
  readonly time: string | null;
  /** Where the table has dates and no time was named: one model on the latest rows, and on shuffled ones. */
  readonly laterRows: Omit<LaterRowsCheck, "problem" | "note"> | null;
  /** The coverage of every interval. */
  readonly level: number;
  /** Each candidate's share of the blend, or of the splits that it won. */
  readonly candidates: { readonly name: string; readonly share: number }[];
  /** Whether the candidates were listed by someone who had seen this table. */
  readonly isInformed: boolean;
  /** Whether scores only order the rows, and are not probabilities. */
  readonly isOrderOnly: boolean;
  /** What a reader must know before believing the figures. */
  readonly cautions: string[];
  readonly warnings: string[];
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

export interface RangedCounts extends Counts {
  readonly intervals: Record<"precision" | "recall" | "f1" | "f2" | "specificity", Interval>;
}

/** One score less another, on the same splits. */
export interface Difference extends Ranged {
  readonly first: number;
  readonly second: number;
}

/** ROC AUC with the true labels, and with each shuffle of them. */
export interface Control {
  readonly rows: number;
  /** The folds on which the model was chosen again for each shuffle, or 0 if its scores were kept. */
  readonly splits: number;
  readonly real: number;
  readonly shuffled: number[];
  readonly pValue: number;
}

/** How many of the positive class are among the rows with the highest scores. */
export interface FollowUp {
  readonly rows: number;
  readonly positives: number;
  readonly curve: Found[];
  /** The same at a few round sizes. */
  readonly steps: Found[];
  readonly cost: Cost | null;
}

export interface Found {
  readonly size: number;
  readonly found: number;
  readonly interval: Interval;
}

/** Counts and costs are for all the rows of `FollowUp`. */
export interface Cost {
  readonly miss: number;
  readonly falseAlarm: number;
  /** The probability from which a row is worth following up. */
  readonly threshold: number;
  readonly missed: number;
  readonly falseAlarms: number;
  /** Beside the cheaper of following up no row and every row. */
  readonly saving: Ranged;
}

export interface Trust {
  /** The positive class's share of the rows, or the target's mean. */
  readonly average: number;
  readonly calibration: Band[];
  /** The worst first. */
  readonly weakGroups: WeakGroup[];
}

/** Rows with scores from `low` to `high`. */
export interface Band {
  readonly low: number;
  readonly high: number;
  readonly rows: number;
  readonly predicted: number;
  readonly actual: number;
  /** Whether those two differ by more than chance and a trifle. */
  readonly isOff: boolean;
}

/** Rows with a clearly larger error: the share of wrong answers, or the mean distance from the truth. */
export interface WeakGroup {
  readonly column: string;
  readonly value: string | null;
  readonly rows: number;
  readonly error: number;
  readonly errorElsewhere: number;
}
