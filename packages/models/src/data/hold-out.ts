// Which rows an estimator trains on, and which it stops early by.
import { type Random, SepalError } from "@sepal/linalg";
import { countOf } from "@sepal/linalg/options";
import type { EncodedGroups } from "./groups.js";
import { gather, rowsByCode } from "./rows.js";
import type { TrainingRows, TrainingSet } from "./training-set.js";

/** Whole groups seldom add up to the rows that are wanted, so they may come to this many times more. */
const GROUP_SLACK = 1.5;

/** The rows to draw from, each row's stratum, and how many of those rows each stratum has. */
interface Strata {
  readonly rows: Int32Array;
  readonly codes: Int32Array;
  readonly counts: Int32Array;
}

/** The rows whose weight is above 0. The others take no part in training. */
export function weightedRows({ features, weights }: TrainingRows): Int32Array {
  const rows = new Int32Array(features.rows);
  let count = 0;
  for (let row = 0; row < rows.length; row++) if (!weights || weights[row] > 0) rows[count++] = row;
  return rows.subarray(0, count);
}

/** The same share of each stratum, but never its last row. */
function drawRows({ rows, codes, counts }: Strata, wanted: number, random: Random): number[] {
  // Rounding the running total, and not each stratum's share, keeps the sum right.
  let seen = 0;
  let given = 0;
  const quotas = counts.map((count) => {
    seen += count;
    const due = Math.round((wanted * seen) / rows.length) - given;
    const quota = Math.max(0, Math.min(count - 1, due));
    given += quota;
    return quota;
  });
  return [...random.shuffle(rows.slice()).filter((row) => quotas[codes[row]]-- > 0)];
}

/** Whole groups, but none with the last rows of a stratum. Where all are too large, the smallest. */
function drawGroups(
  { rows, codes, counts }: Strata,
  groups: EncodedGroups,
  wanted: number,
  random: Random,
): number[] {
  const members = rowsByCode(gather(groups.codes, rows), groups.names.length)
    .filter(({ length }) => length > 0)
    .map((places) => gather(rows, places));
  const smallest = members.reduce((least, { length }) => Math.min(least, length), rows.length);
  const room = Math.max(GROUP_SLACK * wanted, smallest);
  const left = counts.slice();
  const held: number[] = [];
  for (const index of random.permutation(members.length)) {
    const group = members[index];
    if (held.length >= wanted) break;
    if (held.length + group.length > room) continue;
    for (const row of group) left[codes[row]]--;
    const isSpare = group.every((row) => left[codes[row]] > 0);
    for (const row of group) {
      if (isSpare) held.push(row);
      else left[codes[row]]++;
    }
  }
  return held;
}

/** Divides rows for early stopping: by group where some can be spared, and otherwise by stratum. */
export function holdOut(
  kind: string,
  data: TrainingSet,
  rows: Int32Array,
  size: number,
  random: Random,
): { kept: Int32Array; heldOut: Int32Array } {
  const wanted = countOf(size, rows.length, Math.ceil);
  const { codes, count } = data.task.strataOf(data);
  const strata = { rows, codes, counts: new Int32Array(count) };
  for (const row of rows) strata.counts[codes[row]]++;
  const byGroup = data.groups ? drawGroups(strata, data.groups, wanted, random) : [];
  const held = byGroup.length >= 2 ? byGroup : drawRows(strata, wanted, random);
  if (held.length < 2 || wanted >= rows.length) {
    throw new SepalError(
      "invalid-option",
      `${kind}: earlyStopping needs 2 or more rows to validate on and others to train on, which validationFraction ${size} of ${rows.length} rows does not give. Change it, or turn earlyStopping off.`,
      { option: "validationFraction", value: size },
    );
  }
  const isHeld = new Uint8Array(codes.length);
  for (const row of held) isHeld[row] = 1;
  return { kept: rows.filter((row) => !isHeld[row]), heldOut: rows.filter((row) => isHeld[row]) };
}
