import { SepalError } from "@sepal/linalg";
import type { Input, Profile } from "@sepal/models";
import { matchInput, type Predictor, recordOf } from "@sepal/models/internal";
import { checkModel } from "../validate/meta-estimator.js";
import { type ColumnChange, describeChange, failedCheck } from "./changes.js";
import type { Check, Reference } from "./checks.js";
import { type Observed, RowSample } from "./sample.js";
import { rowsPerSource } from "./shares.js";

export interface Drift {
  /** How many new rows there were. */
  readonly rows: number;
  /** The columns that changed, first the one that the model leans on most. */
  readonly changes: ColumnChange[];
}

export interface DriftMonitor {
  /** Takes more rows. Memory does not grow with their number. */
  add(rows: Input): void;
  /** What `drift` would say of all the rows so far. */
  result(): Drift;
}

interface Changed {
  readonly reference: Reference;
  readonly observed: Observed;
  readonly check: Check;
}

/** How often rows like the training rows may raise an alarm, in all their columns together. */
const FALSE_ALARM_RATE = 0.001;
/** A column has more checks than this, but they overlap, and `evidence` is a cautious bound. */
const CHECKS_PER_COLUMN = 5;
/** Values are like another column's if no check of them is rarer than one in 1,000. */
const LIKENESS_EVIDENCE = Math.log(1000);
/** Swaps are looked for in pairs, so only among this many changed columns. */
const MOST_SWAP_CANDIDATES = 60;

function holdsValuesOf(a: Changed, b: Changed, groupSize: number): boolean {
  return (
    a.reference.profile.kind === b.reference.profile.kind &&
    !failedCheck(b.reference, a.observed, LIKENESS_EVIDENCE * groupSize)
  );
}

/** For each column that looks swapped, the other one's name. */
function findSwaps(changed: readonly Changed[], groupSize: number): Map<Changed, string> {
  const swaps = new Map<Changed, string>();
  const candidates = changed.slice(0, MOST_SWAP_CANDIDATES);
  for (const [at, a] of candidates.entries()) {
    for (const b of candidates.slice(at + 1)) {
      if (swaps.has(a) || swaps.has(b)) continue;
      if (!holdsValuesOf(a, b, groupSize) || !holdsValuesOf(b, a, groupSize)) continue;
      swaps.set(a, b.reference.profile.name).set(b, a.reference.profile.name);
    }
  }
  return swaps;
}

function changesIn(
  { rows, groups }: Profile,
  references: readonly Reference[],
  columns: readonly Observed[],
): ColumnChange[] {
  const groupSize = rowsPerSource(rows, groups);
  const enough = groupSize * Math.log((CHECKS_PER_COLUMN * columns.length) / FALSE_ALARM_RATE);
  const changed = references
    .flatMap((reference, at) => {
      const check = failedCheck(reference, columns[at], enough);
      return check ? [{ reference, observed: columns[at], check }] : [];
    })
    .sort((a, b) => b.reference.profile.importance - a.reference.profile.importance);
  const swaps = findSwaps(changed, groupSize);
  return changed.map((each) =>
    describeChange(each.check, each.reference, each.observed, swaps.get(each)),
  );
}

function monitorFor(model: Predictor, owner: string): DriftMonitor {
  checkModel(model, owner);
  const record = recordOf(model);
  const profile = record.metadata?.profile;
  if (!profile) {
    throw new SepalError(
      "unsupported",
      "This model has no profile of its training columns to compare with. Give it one with withProfile(model, X).",
    );
  }
  const positions = new Map(model.columns.map(({ name }, col) => [name, col]));
  const cols = profile.columns.map(({ name }) => positions.get(name) as number);
  const references = profile.columns.map((column, at): Reference => {
    const categories = record.schema?.[cols[at]].categories;
    return { profile: column, rows: profile.rows, known: categories && new Set(categories) };
  });
  const sample = new RowSample(cols);
  return {
    add: (rows) => sample.add(matchInput(rows, record)),
    result: () => ({
      rows: sample.seen,
      changes: changesIn(profile, references, sample.observe()),
    }),
  };
}

/** `drift`, for rows that come a few at a time. */
export function driftMonitor(model: Predictor): DriftMonitor {
  return monitorFor(model, "driftMonitor");
}

/** Which columns of some new rows differ from training by more than chance and a trifle, and how. */
export function drift(model: Predictor, rows: Input): Drift {
  const monitor = monitorFor(model, "drift");
  monitor.add(rows);
  return monitor.result();
}
