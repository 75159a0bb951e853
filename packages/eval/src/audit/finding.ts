/** In the order in which findings are listed. */
export const FINDING_KINDS = [
  "totals-row",
  "empty-rows",
  "duplicate-rows",
  "id-column",
  "subject-column",
  "address-column",
  "constant-columns",
  "leaking-column",
  "leaking-gaps",
  "imbalance",
] as const;

export type FindingKind = (typeof FINDING_KINDS)[number];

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

/** Opens a sentence about some rows, given their indices. */
export type DescribeRows = (rows: readonly number[]) => string;
