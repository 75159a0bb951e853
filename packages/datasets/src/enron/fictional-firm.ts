import { Random } from "@sepal/linalg";
import { checkOptions, rules } from "@sepal/linalg/options";
import { Table } from "../table/table.js";
import { type EnronNumbers, type EnronRow, enronColumns, NUMBER_COLUMNS } from "./columns.js";

export interface FirmOptions {
  /**
   * The same seed gives the same firm.
   * @default 0
   */
  readonly seed?: number;
}

type Role = "executive" | "director" | "other" | "blank";
type Amount = (typeof enronColumns.payments | typeof enronColumns.stock)[number];

/** With the totals row these make Enron's 146 rows. As there, only executives are of interest. */
const HEADCOUNT: Record<Role, number> = { executive: 94, director: 16, other: 34, blank: 1 };
const PERSONS_OF_INTEREST = 18;

interface Distribution {
  /** The median, whose sign the amounts share. */
  readonly median: number;
  /** The deviation of the logarithm. */
  readonly spread: number;
  /** How many deviations higher a person of interest lies. */
  readonly signal: number;
  /** The chance that each role has the amount at all. */
  readonly chance: Partial<Record<Role, number>>;
}

// biome-ignore format: a table
const AMOUNTS: Record<Amount, Distribution> = {
  salary: { median: 260e3, spread: 0.4, signal: 0.5, chance: { executive: 1 } },
  bonus: { median: 750e3, spread: 0.9, signal: 0.8, chance: { executive: 0.86 } },
  long_term_incentive: { median: 420e3, spread: 0.9, signal: 0.4, chance: { executive: 0.69 } },
  deferred_income: { median: -150e3, spread: 1.3, signal: 0.6, chance: { executive: 0.4, director: 0.65 } },
  deferral_payments: { median: 220e3, spread: 1.4, signal: 0, chance: { executive: 0.28, other: 0.35 } },
  loan_advances: { median: 2e6, spread: 1.2, signal: 0, chance: { executive: 0.03 } },
  other: { median: 50e3, spread: 1.8, signal: 0.2, chance: { executive: 0.94, other: 0.12 } },
  expenses: { median: 45e3, spread: 0.9, signal: 0.4, chance: { executive: 0.87, director: 0.3, other: 0.22 } },
  director_fees: { median: 100e3, spread: 0.3, signal: 0, chance: { director: 1 } },
  exercised_stock_options: { median: 1.2e6, spread: 1.1, signal: 1, chance: { executive: 0.73, director: 0.25, other: 0.83 } },
  restricted_stock: { median: 440e3, spread: 1, signal: 0.6, chance: { executive: 0.94, director: 0.4, other: 0.43 } },
  restricted_stock_deferred: { median: -140e3, spread: 0.8, signal: 0, chance: { executive: 0.04, director: 0.4, other: 0.2 } },
};

const CHANCE_OF_ADDRESS: Record<Role, number> = {
  executive: 0.94,
  director: 0.1,
  other: 0.62,
  blank: 0,
};
const CHANCE_OF_MAILBOX = 0.77;
/** The correlation of each amount with a person's seniority. */
const SENIORITY = 0.6;

/**
 * An invented firm in the shape of the Enron table: the same columns, about as many missing values, 18
 * persons of interest in 146 rows, one empty row and a last row named TOTAL. Nobody in it is real.
 */
export function makeFictionalFirm(options: FirmOptions = {}): Table<EnronRow> {
  checkOptions("makeFictionalFirm", { seed: rules.seed() }, options);
  const random = new Random(options.seed);
  const staff = (Object.keys(HEADCOUNT) as Role[]).flatMap((role) =>
    Array.from({ length: HEADCOUNT[role] }, (_, i) => ({
      role,
      poi: role === "executive" && i < PERSONS_OF_INTEREST,
    })),
  );
  const rows = random.shuffle(staff).map(({ role, poi }, i): EnronRow => {
    const name = `P${String(i + 1).padStart(3, "0")}`;
    const hasAddress = random.uniform() < CHANCE_OF_ADDRESS[role];
    const hasMailbox = hasAddress && random.uniform() < CHANCE_OF_MAILBOX;
    const email_address = hasAddress ? `${name.toLowerCase()}@firm.example` : null;
    const numbers = { ...amounts(role, poi, random), ...(hasMailbox && messages(poi, random)) };
    return { name, ...numbers, email_address, poi };
  });
  const totals = noNumbers();
  for (const column of NUMBER_COLUMNS.slice(0, -enronColumns.messages.length)) {
    totals[column] = sum(rows.map((row) => row[column]));
  }
  return Table.fromRecords([
    ...rows,
    { name: "TOTAL", ...totals, email_address: null, poi: false },
  ]);
}

function noNumbers(): EnronNumbers {
  return Object.fromEntries(NUMBER_COLUMNS.map((column) => [column, null])) as EnronNumbers;
}

/** Missing if every part is missing. */
function sum(parts: readonly (number | null)[]): number | null {
  return parts.reduce((total, part) => (part === null ? total : (total ?? 0) + part), null);
}

function amounts(role: Role, poi: boolean, random: Random): EnronNumbers {
  const row = noNumbers();
  if (role === "blank") return row;
  const seniority = SENIORITY * random.normal();
  for (const column of Object.keys(AMOUNTS) as Amount[]) {
    const { median, spread, signal, chance } = AMOUNTS[column];
    const score = seniority + random.normal(poi ? signal : 0, Math.sqrt(1 - SENIORITY ** 2));
    if (random.uniform() < (chance[role] ?? 0))
      row[column] = Math.round(median * Math.exp(spread * score));
  }
  // Nobody defers more than they were given.
  const paid = sum([row.salary, row.bonus, row.director_fees]) ?? 0;
  row.deferred_income &&= Math.max(row.deferred_income, -paid);
  row.restricted_stock_deferred &&=
    row.restricted_stock && Math.max(row.restricted_stock_deferred, -row.restricted_stock);
  row.total_payments = sum(enronColumns.payments.map((column) => row[column]));
  row.total_stock_value = sum(enronColumns.stock.map((column) => row[column]));
  // Only the one blank row is empty.
  return (row.total_payments ?? row.total_stock_value) === null ? amounts(role, poi, random) : row;
}

function messages(poi: boolean, random: Random): Partial<EnronNumbers> {
  const received = Math.ceil(1200 * Math.exp(random.normal()));
  const sent = Math.ceil(50 * Math.exp(1.5 * random.normal()));
  const share = (typicalOdds: number): number => {
    const odds = typicalOdds * Math.exp(random.normal(poi ? 0.7 : 0));
    return odds / (1 + odds);
  };
  return {
    to_messages: received,
    from_messages: sent,
    from_poi_to_this_person: Math.round(received * share(0.025)),
    from_this_person_to_poi: Math.round(sent * share(0.15)),
    shared_receipt_with_poi: Math.round(received * share(1.2)),
  };
}
