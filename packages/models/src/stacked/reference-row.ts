import type { Features } from "../data/features.js";
import { evenSample } from "../data/rows.js";
import { weightedQuantile } from "../statistics/quantile.js";
import type { ReferenceRow } from "../tasks/against-reference.js";

/** Enough to find what is typical. */
const MOST_ROWS = 5000;
/** A text in fewer rows may be a name, which a saved model must not hold. */
const LEAST_ROWS = 5;

function commonest(codes: readonly number[], texts: readonly string[]): string | null {
  const counts = new Map<number, number>();
  for (const code of codes) counts.set(code, (counts.get(code) ?? 0) + 1);
  const [code, count] = [...counts].reduce((best, entry) => (entry[1] > best[1] ? entry : best));
  return count >= LEAST_ROWS ? texts[code] : null;
}

/** Each column's median or commonest text. A column that is not `used` is left missing. */
export function referenceRowOf(
  { rows, cols, data, columns }: Features,
  used: readonly boolean[],
): ReferenceRow {
  const sample = evenSample(rows, MOST_ROWS);
  return columns.map(({ kind, categories }, col) => {
    const present: number[] = [];
    for (const row of sample) {
      if (!Number.isNaN(data[row * cols + col])) present.push(data[row * cols + col]);
    }
    if (present.length === 0 || !used[col]) return null;
    if (categories) return commonest(present, categories);
    const median = weightedQuantile(Float64Array.from(present), 0.5);
    return kind === "boolean" ? Math.floor(median) : median;
  });
}
