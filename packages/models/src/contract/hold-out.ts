// Which rows an estimator trains on, and which it stops early by.
import { type Random, SepalError } from "@sepal/linalg";
import { countOf } from "./options.js";
import type { TrainingSet } from "./training-set.js";

/** The rows whose weight is above 0. The others take no part in training. */
export function weightedRows({ labels, weights }: TrainingSet): Int32Array {
  const rows = new Int32Array(labels.length);
  let count = 0;
  for (let row = 0; row < rows.length; row++) if (!weights || weights[row] > 0) rows[count++] = row;
  return rows.subarray(0, count);
}

/** Holds out the same share of each class, but never the last row of one. */
export function holdOut(
  kind: string,
  { labels, classes }: TrainingSet,
  rows: Int32Array,
  size: number,
  random: Random,
): { kept: Int32Array; heldOut: Int32Array } {
  const wanted = countOf(size, rows.length, Math.ceil);
  const counts = new Int32Array(classes.length);
  for (const row of rows) counts[labels[row]]++;
  // Rounding the running total, and not each class's share, keeps the sum right.
  let seen = 0;
  let given = 0;
  const quotas = counts.map((count) => {
    seen += count;
    const due = Math.round((wanted * seen) / rows.length) - given;
    const quota = Math.max(0, Math.min(count - 1, due));
    given += quota;
    return quota;
  });
  if (given < 2 || wanted >= rows.length) {
    throw new SepalError(
      "invalid-option",
      `${kind}: earlyStopping needs 2 or more rows to validate on and others to train on, which validationFraction ${size} of ${rows.length} rows does not give. Change it, or turn earlyStopping off.`,
    );
  }
  const isHeld = new Uint8Array(labels.length);
  for (const row of random.shuffle(rows.slice())) if (quotas[labels[row]]-- > 0) isHeld[row] = 1;
  return { kept: rows.filter((row) => !isHeld[row]), heldOut: rows.filter((row) => isHeld[row]) };
}
