import { SepalError } from "@sepal/linalg";
import type { ColumnProfile, Input } from "@sepal/models";
import { type Predictor, recordOf } from "@sepal/models/internal";
import { checkModel } from "../validate/meta-estimator.js";
import { type ColumnChange, describeChange, describeSwap, failedCheck } from "./changes.js";
import type { Reference } from "./checks.js";
import { type Observed, RowSample } from "./sample.js";
import { rowsPerSource } from "./shares.js";
import { findSwaps, LIKENESS_EVIDENCE, readDespiteSwaps } from "./swaps.js";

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

/** How often rows like the training rows may raise an alarm, in all their columns together. */
const FALSE_ALARM_RATE = 0.001;
/** A column has more checks than this, but they overlap, and `evidence` is a cautious bound. */
const CHECKS_PER_COLUMN = 5;

/** `groupSize` rows count as one. */
function changesIn(
  references: readonly Reference[],
  columns: readonly Observed[],
  groupSize: number,
): ColumnChange[] {
  const enough = groupSize * Math.log((CHECKS_PER_COLUMN * columns.length) / FALSE_ALARM_RATE);
  const likeness = groupSize * LIKENESS_EVIDENCE;
  // One of a swapped pair may show it clearly, and the other only just.
  const unlike = references
    .flatMap((reference, at) => {
      const observed = columns[at];
      const doubt = failedCheck(reference, observed, likeness);
      if (!doubt) return [];
      const check = failedCheck(reference, observed, enough);
      return { reference, observed, check: check ?? doubt, isClear: check !== undefined };
    })
    .sort((a, b) => b.reference.profile.importance - a.reference.profile.importance);
  const clear = new Set(unlike.filter(({ isClear }) => isClear).map(({ reference }) => reference));
  const pairs = findSwaps(unlike, likeness).filter((pair) => pair.some((one) => clear.has(one)));
  return unlike.flatMap(({ reference, observed, check, isClear }) => {
    const other = pairs.find((pair) => pair.includes(reference))?.find((one) => one !== reference);
    const shares = { before: check.before.share, after: check.after.share };
    if (other) return describeSwap(reference.profile, other.profile.name, shares);
    return isClear ? describeChange(check, reference, observed) : [];
  });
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
  const references = profile.columns.map((column): Reference => {
    const col = positions.get(column.name) as number;
    const categories = record.schema?.[col].categories;
    return { profile: column, col, rows: profile.rows, known: categories && new Set(categories) };
  });
  const groupSize = rowsPerSource(profile.rows, profile.groups);
  const sample = new RowSample(references.map(({ col }) => col));
  /** For each column that could only be read from another, that one and the number of such rows. */
  const misplaced = new Map<ColumnProfile, { other: string; rows: number }>();
  return {
    add(rows) {
      const likeness = groupSize * LIKENESS_EVIDENCE;
      const { features, pairs } = readDespiteSwaps(rows, record, references, likeness);
      sample.add(features);
      for (const [own, other] of pairs.flatMap((pair) => [pair, pair.toReversed()])) {
        const earlier = misplaced.get(own.profile)?.rows ?? 0;
        misplaced.set(own.profile, { other: other.profile.name, rows: earlier + features.rows });
      }
    },
    result() {
      const swapped = [...misplaced].map(([column, { other, rows }]) =>
        describeSwap(column, other, { before: 0, after: rows / sample.seen }),
      );
      const others = changesIn(references, sample.observe(), groupSize).filter(
        (change) => !swapped.some(({ column }) => column === change.column),
      );
      const changes = [...swapped, ...others].sort((a, b) => b.importance - a.importance);
      return { rows: sample.seen, changes };
    },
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
