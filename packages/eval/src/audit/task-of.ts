import type { Column } from "@sepal/linalg";
import type { TaskName } from "@sepal/models";
import { namesAmount } from "./names.js";

/** So few distinct whole numbers are classes. */
const FEW_CLASSES = 20;
/** Or so few, in a table so short that they seldom repeat. */
const FEW_RARE_CLASSES = 5;
/** Counts and ages thin out towards an end, by more than this. Numbered classes seldom do. */
const MAX_CLASS_RATIO = 10;

/** Whether there are more distinct values than a target of classes would have. */
export function areTooMany(distinct: number, rows: number): boolean {
  return distinct > (distinct > rows / 2 ? FEW_RARE_CLASSES : FEW_CLASSES);
}

/** Whether the values alone rule out classes. */
export function holdsMeasurements({ kind, values }: Column): boolean {
  if (kind !== "number") return kind === "date";
  const sizes = new Map<number, number>();
  let rows = 0;
  for (const value of values) {
    if (Number.isNaN(value)) continue;
    if (!Number.isInteger(value)) return true;
    sizes.set(value, (sizes.get(value) ?? 0) + 1);
    rows++;
  }
  if (!areTooMany(sizes.size, rows)) return false;
  // Many classes that are numbers are codes, which count up from 0 or 1.
  const first = sizes.has(0) ? 0 : 1;
  const counts = Array.from({ length: sizes.size }, (_, at) => sizes.get(first + at) ?? 0);
  const fewest = counts.reduce((a, b) => Math.min(a, b));
  return fewest <= 1 || counts.some((count) => count > MAX_CLASS_RATIO * fewest);
}

/** Whole numbers that could be codes are amounts where their unit or their name says so. */
function isCalledAmount({ name, kind, values, notation }: Column): boolean {
  if (kind !== "number" || !(notation?.unit || namesAmount(name))) return false;
  return new Set(values.filter(Number.isFinite)).size > (notation?.unit ? 2 : FEW_RARE_CLASSES);
}

/** Whether a column holds classes or measurements. */
export function taskOf(column: Column): TaskName {
  return holdsMeasurements(column) || isCalledAmount(column) ? "regression" : "classification";
}
