export interface AutoPrepareOptions {
  /**
   * Gives numbers and dates a mean of 0 and a standard deviation of 1, as linear, neural and
   * neighbour models need. Booleans and indicators stay 0 and 1.
   * @default false
   */
  readonly standardize?: boolean;
  /**
   * The most indicators that one text column may add. The most frequent categories get them, and
   * a column that has more is target-encoded too.
   * @default 32
   */
  readonly maxCategories?: number;
  /**
   * Whether a warning lists the columns that it drops.
   * @default true
   */
  readonly warnOfDropped?: boolean;
}

/** One row cannot show that a category, or a missing value, matters. */
export const MIN_ROWS = 2;
