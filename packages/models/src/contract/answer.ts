// What `predictOne` takes and gives.
import type { Label } from "../data/labels.js";

/** A value as JSON holds it. A date is its ISO text. */
export type PlainValue = string | number | boolean | null;

export type Note =
  | {
      readonly kind: "unknown-category" | "out-of-range";
      readonly column: string;
      readonly value: PlainValue;
      readonly message: string;
    }
  | { readonly kind: "no-reasons"; readonly message: string };

export interface Reason {
  readonly column: string;
  /** What the row had there. */
  readonly value: PlainValue;
  /** How much it adds to the label's probability, or to the value. Below 0, it speaks against. */
  readonly effect: number;
}

export interface PredictOneOptions {
  /**
   * The most reasons to give.
   * @default 0
   */
  readonly reasons?: number;
  /**
   * Whether an unknown category, or a value far outside the training range, is noted or refused.
   * @default "note"
   */
  readonly unknown?: "note" | "error";
}

export interface AnswerNotes {
  /** The columns that mattered most, the largest effect first. */
  readonly reasons: Reason[];
  readonly notes: Note[];
}

export interface ClassAnswer<L extends Label = Label> extends AnswerNotes {
  readonly label: L;
  readonly probabilities: Record<`${L}`, number>;
}

export interface ValueAnswer extends AnswerNotes {
  readonly value: number;
  /** Null unless the model was fitted with `withIntervals` or `autoRegressor`. */
  readonly interval: { readonly low: number; readonly high: number } | null;
}

export type RowAnswer = ClassAnswer | ValueAnswer;
