// The values at which a column's partial dependence is worked out.
import { compareText, sortedValues } from "@sepal/linalg";
import type { FeatureColumn } from "@sepal/models/contract";
import { sortedQuantile } from "@sepal/models/internal";

/** scikit-learn places its percentiles by Cunnane's rule, which has this offset. */
const CUNNANE = 0.4;

function percentile(sorted: Float64Array, share: number): number {
  const last = sorted.length - 1;
  const place = share * (sorted.length + 1 - 2 * CUNNANE) + CUNNANE - 1;
  return sortedQuantile(sorted, Math.min(Math.max(place / last, 0), 1));
}

function commonestCodes(codes: Float64Array, texts: readonly string[], most: number): number[] {
  const counts = new Int32Array(texts.length);
  for (const code of codes) counts[code]++;
  return [...texts.keys()]
    .filter((code) => counts[code] > 0)
    .sort((a, b) => counts[b] - counts[a])
    .slice(0, most)
    .sort((a, b) => compareText(texts[a], texts[b]));
}

/** At most `resolution` of a column's stored numbers, or numbers evenly spaced among them. */
export function gridOf(
  { categories, kind }: FeatureColumn,
  values: Float64Array,
  resolution: number,
  percentiles: readonly number[],
): number[] {
  const sorted = sortedValues(values);
  if (categories) return commonestCodes(sorted, categories, resolution);
  const distinct = sorted.filter((value, at) => value !== sorted[at - 1]);
  if (distinct.length < resolution || kind === "boolean") return [...distinct];
  let [low, high] = percentiles.map((share) => percentile(sorted, share));
  // In a column that is nearly all one value, the rest is what there is to see.
  if (low === high) [low, high] = [sorted[0], sorted[sorted.length - 1]];
  return Array.from({ length: resolution }, (_, step) => {
    const share = step / (resolution - 1);
    const value = low * (1 - share) + high * share;
    return kind === "date" ? Math.round(value) : value;
  });
}
