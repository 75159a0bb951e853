import type { Notation } from "@sepal/linalg";
import type { Label } from "../data/labels.js";
import type { InputColumn } from "../data/schema.js";

export interface TargetColumn extends InputColumn {
  /** How its cells were written, so that true answers are read in the same way. */
  readonly notation?: Notation;
}

export interface Estimate {
  /** The metric's name. */
  readonly metric: string;
  /** The class and the costs that the metric was given, by which `sepal test` scores again. */
  readonly positive?: Label;
  readonly cost?: { readonly miss: number; readonly falseAlarm: number };
  /** The score to expect on new rows like the training rows, with its 95% interval. */
  readonly score: number;
  readonly low: number;
  readonly high: number;
  /** The score of answering without looking at the columns. */
  readonly baseline: number;
  /** Whether the model's lead over that is beyond chance. */
  readonly beatsBaseline: boolean;
  /** How many predictions it rests on. */
  readonly rows: number;
}

/** How some numbers were spread. Zeros are counted apart, since no change of unit moves them. */
export interface Spread {
  /** The share of them that were 0. */
  readonly zeros: number;
  /** Round numbers near the quantiles of the others, rising. */
  readonly cuts: readonly number[];
  /** For each cut, the share of the others that were no greater. */
  readonly shares: readonly number[];
}

/** One column in training. One with hardly any values has only `missing` and `importance`. */
export interface ColumnProfile extends InputColumn {
  /** The share of the rows that had no value. Every other share is of those that had one. */
  readonly missing: number;
  /** Its share of how far the model's outputs move when each column is shuffled in turn. */
  readonly importance: number;
  /** About the median, or the most common category. A date is in milliseconds, a boolean 0 or 1. */
  readonly typical?: number | string;
  /** For numbers and dates: round numbers that all the values lay between. */
  readonly low?: number;
  readonly high?: number;
  /** Of numbers and booleans, or of the lengths of free text. */
  readonly spread?: Spread;
  /** The most common categories, the commonest first. Only ones that the model holds anyway. */
  readonly categories?: readonly { readonly text: string; readonly share: number }[];
  /** The share of the most common category that is not among those, if there is one. */
  readonly unlisted?: number;
  /** For free text, its most common words. Only ones that the model holds anyway. */
  readonly words?: readonly string[];
  /** The share of new rows to expect with a category that the model lacks, or none of `words`. */
  readonly unknown?: number;
}

/** A summary of the training columns, with no row in it. */
export interface Profile {
  readonly rows: number;
  /** How many groups the rows came from, if they had groups. */
  readonly groups?: number;
  /** The columns that the model uses, in its order. */
  readonly columns: readonly ColumnProfile[];
}

/** What a saved model may know of its training table. No prediction depends on it. */
export interface Metadata {
  /** The column that it predicts. */
  readonly target?: TargetColumn;
  /** The lowest hashes of its training rows, by which `shareOfTrainingRows` knows them again. */
  readonly rowSketch?: Int32Array;
  readonly profile?: Profile;
  readonly estimate?: Estimate;
}
