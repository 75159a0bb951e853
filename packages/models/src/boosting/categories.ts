// Turns categorical columns into the bins that trees split on, which count from 1.
import { compareText } from "@sepal/linalg";
import type { Warn } from "../contract/definition.js";
import { describeColumn, type Features } from "../data/features.js";
import { countCodes } from "../data/rows.js";
import type { Rows } from "../tree/predict/pack-trees.js";
import { type Coercion, coerce, unknownBin } from "./coercion.js";
import { mergeCategories } from "./merge-categories.js";
import type { Sample } from "./sample.js";

/** Rarer categories count as missing. They are too few to split on, and may be names that a model must not keep. */
const MIN_CATEGORY_ROWS = 5;
/** A smaller category is seldom split on by itself, so it does better in a shared bin. */
const OWN_BIN_ROWS = 20;
const SMALL_CODES = 1024;
/** This many rows stay in the processor's cache while one column after another is encoded. */
const CACHED_ROWS = 256;

/** For each bin, the texts of its categories. */
export type CategoryBins = readonly (readonly string[])[];

/** How each column becomes what the trees split on. */
export interface Encoding {
  readonly categories: readonly (CategoryBins | null)[];
  /** Only an imported model has these. They come before the bins. */
  readonly coercions?: readonly Coercion[];
  /** A number that rounds to this in float32 is a missing value. Only an imported model has one. */
  readonly missing?: number;
}

const binsByText = new WeakMap<CategoryBins, Map<string, number>>();

function textOf({ columns }: Features, col: number, value: number): string {
  return columns[col].categories?.[value] ?? String(value);
}

/** How many rows have each value. The codes of text are counted by index, which is quicker. */
function countValues(values: Float64Array, texts?: readonly string[]): Iterable<[number, number]> {
  if (texts) return countCodes(values, texts.length).entries();
  const counts = new Map<number, number>();
  for (let place = 0; place < values.length; place++)
    if (!Number.isNaN(values[place]))
      counts.set(values[place], (counts.get(values[place]) ?? 0) + 1);
  return counts;
}

/** The categories that have enough rows, most frequent first, each with its count. */
function frequentCategories(
  features: Features,
  col: number,
  values: Float64Array,
): [string, number][] {
  const byText = new Map<string, number>();
  for (const [value, count] of countValues(values, features.columns[col].categories)) {
    if (count === 0) continue;
    const text = textOf(features, col, value);
    byText.set(text, (byText.get(text) ?? 0) + count);
  }
  return [...byText]
    .filter(([, count]) => count >= MIN_CATEGORY_ROWS)
    .sort(([a, countA], [b, countB]) => countB - countA || compareText(a, b));
}

/** For each of some categories, its places among the values. */
function placesOf(
  features: Features,
  col: number,
  values: Float64Array,
  texts: readonly string[],
): number[][] {
  const byText = new Map(texts.map((text): [string, number[]] => [text, []]));
  for (let place = 0; place < values.length; place++)
    if (!Number.isNaN(values[place])) byText.get(textOf(features, col, values[place]))?.push(place);
  return [...byText.values()];
}

/** Where bins are too few, the most frequent categories keep up to half and the others share the rest. */
export function learnCategories(
  sample: Sample,
  col: number,
  values: Float64Array,
  classCount: number,
  maxBins: number,
  warn: Warn,
): CategoryBins {
  const frequent = frequentCategories(sample.features, col, values);
  const texts = frequent.map(([text]) => text);
  const ownBins = (count: number): string[][] =>
    texts
      .slice(0, count)
      .sort(compareText)
      .map((text) => [text]);
  if (texts.length <= maxBins) return ownBins(maxBins);

  const large = frequent.filter(([, count]) => count >= OWN_BIN_ROWS).length;
  const own = Math.min(large, Math.floor((maxBins - 1) / 2));
  const members = placesOf(sample.features, col, values, texts.slice(own));
  const merged = mergeCategories(members, sample.targets, classCount, maxBins - own);
  if (merged) return [...ownBins(own), ...merged.map((bin) => bin.map((at) => texts[own + at]))];
  warn(
    `Of the ${texts.length} categories in ${describeColumn(sample.features, col)}, the ${texts.length - maxBins} rarest count as missing: there are ${maxBins} bins, and the target differs among the rare categories no more than chance explains.`,
  );
  return ownBins(maxBins);
}

export function indexBins(bins: CategoryBins): Map<string, number> {
  return new Map(bins.flatMap((texts, index) => texts.map((text) => [text, index + 1])));
}

/** Gives what the trees read for each value of a column. */
function valueEncoder(
  features: Features,
  col: number,
  bins: CategoryBins | null,
  coercion: Coercion,
  missing?: number,
): (value: number) => number {
  if (!bins) return (value) => coerce(value, coercion, missing);
  if (!binsByText.has(bins)) binsByText.set(bins, indexBins(bins));
  const byText = binsByText.get(bins) as Map<string, number>;
  const isText = features.columns[col].categories !== undefined;
  return (given) => {
    const value = isText ? given : coerce(given, coercion, missing);
    if (Number.isNaN(value)) return value;
    return byText.get(textOf(features, col, value)) ?? unknownBin(coercion);
  };
}

/** Changes one column's cells in place. They are `step` apart in `data`, from `start` up to `end`. */
type ColumnEncoder = (data: Float64Array, start: number, end: number, step: number) => void;

export function columnEncoder(
  features: Features,
  col: number,
  bins: CategoryBins | null,
  coercion: Coercion = "none",
  missing?: number,
): ColumnEncoder {
  const { columns } = features;
  const encode = valueEncoder(features, col, bins, coercion, missing);
  // The codes of text, and most others, are small whole numbers, which are looked up by index.
  const size = bins
    ? Math.min(columns[col].categories?.length ?? SMALL_CODES, features.rows >> 3)
    : 0;
  const byCode: number[] = [];
  for (let code = 0; code < size; code++) byCode.push(encode(code));
  return (data, start, end, step) => {
    for (let cell = start; cell < end; cell += step) {
      const value = data[cell];
      const code = value >>> 0;
      data[cell] = code === value && code < size ? byCode[code] : encode(value);
    }
  };
}

/** The rows as the trees read them. */
export function encodeRows(features: Features, { categories, coercions, missing }: Encoding): Rows {
  if (!coercions && missing === undefined && !categories.some(Boolean)) return features;
  const { rows, cols, columns } = features;
  const lookups: number[] = [];
  const encoders: { col: number; encode: ColumnEncoder }[] = [];
  categories.forEach((bins, col) => {
    const coercion = coercions?.[col] ?? "none";
    if (!bins && coercion === "none" && missing === undefined) return;
    const size = columns[col].categories?.length;
    if (size === undefined || size > rows) {
      encoders.push({ col, encode: columnEncoder(features, col, bins, coercion, missing) });
      return;
    }
    // The kernel looks these up as it reads the rows, which saves a copy of the table.
    const encode = valueEncoder(features, col, bins, coercion);
    lookups.push(col, size);
    for (let code = 0; code < size; code++) lookups.push(encode(code));
  });
  const encoded = { rows, cols, lookups, mayHaveMissing: true };
  const { byColumn } = features;
  if (encoders.length === 0)
    return byColumn ? { ...encoded, byColumn } : { ...encoded, data: features.data };
  const data = features.data.slice();
  for (let start = 0; start < rows; start += CACHED_ROWS) {
    const end = Math.min(rows, start + CACHED_ROWS) * cols;
    for (const { col, encode } of encoders) encode(data, start * cols + col, end, cols);
  }
  return { ...encoded, data };
}
