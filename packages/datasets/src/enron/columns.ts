/** The Enron table's columns of numbers, by what they measure. */
export const enronColumns = {
  /** These add up to `total_payments`. */
  payments: [
    "salary",
    "bonus",
    "long_term_incentive",
    "deferred_income",
    "deferral_payments",
    "loan_advances",
    "other",
    "expenses",
    "director_fees",
  ],
  /** These add up to `total_stock_value`. */
  stock: ["exercised_stock_options", "restricted_stock", "restricted_stock_deferred"],
  messages: [
    "to_messages",
    "from_messages",
    "from_poi_to_this_person",
    "from_this_person_to_poi",
    "shared_receipt_with_poi",
  ],
} as const;

export const NUMBER_COLUMNS = [
  ...enronColumns.payments,
  "total_payments",
  ...enronColumns.stock,
  "total_stock_value",
  ...enronColumns.messages,
] as const;

export type EnronNumbers = Record<(typeof NUMBER_COLUMNS)[number], number | null>;

/** A row of the Enron table or of the fictional firm. `poi` marks a person of interest. */
export type EnronRow = { name: string } & EnronNumbers & {
    email_address: string | null;
    poi: boolean;
  };
