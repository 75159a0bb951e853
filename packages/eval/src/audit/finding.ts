export type FindingKind =
  | "totals-row"
  | "empty-rows"
  | "duplicate-rows"
  | "id-column"
  | "constant-columns"
  | "leaking-column"
  | "leaking-gaps"
  | "imbalance";

/** Something in a table that could mislead a model or its score. */
export interface Finding {
  readonly kind: FindingKind;
  /** The row indices concerned, if it is about rows. Of duplicates, all but the first of each set. */
  readonly rows: number[];
  /** The columns concerned, or those that are the evidence. */
  readonly columns: string[];
  /** What was found and what to do, as a sentence or two that are safe to print. */
  readonly message: string;
}
