// What `autoPrepare` makes of each column, given the rows and what the next steps accept.
import type { Features } from "../data/features.js";
import type { TrainingSet } from "../data/training-set.js";
import type { Routine } from "../runtime/job.js";
import { gatherPresent, medianOf } from "../statistics/median.js";
import { momentsOf } from "../statistics/moments.js";
import type { TransformerSet } from "../transform/transformer.js";
import {
  type Category,
  type CategoryCount,
  compareCategories,
  countCodes,
  looseCategory,
} from "./categories.js";
import type { Encoding } from "./encode/encodings.js";
import { fitTargetMeans } from "./encode/target-means.js";
import { deviationOf } from "./rescale.js";

export interface AutoPrepareOptions {
  /**
   * Gives numbers and dates a mean of 0 and a standard deviation of 1, as linear, neural and
   * neighbour models need. Booleans and indicators stay 0 and 1.
   * @default false
   */
  readonly standardize?: boolean;
  /**
   * The most indicators that one text column may add. The most frequent categories get them, and
   * a column that has more is target-encoded too.
   * @default 32
   */
  readonly maxCategories?: number;
}

type Options = Required<AutoPrepareOptions>;

/** One row cannot show that a category, or a missing value, matters. */
const MIN_ROWS = 2;
/** In a many-valued column a text needs more, or it may be a name or an id that happens to recur. */
const MIN_ROWS_AMONG_MANY = 5;
/** Where the texts that recur fill less of a many-valued column than this, it holds names or ids. */
const MIN_RECURRING_SHARE = 0.01;
/** This few texts are never taken for names or ids, however short the table. */
const FEW_TEXTS = 5;
/** Where distinct texts are more than this share of the values, the column is many-valued. */
const MANY_VALUED_SHARE = 0.5;
/** Above this share it has no categories, and they are not counted. */
const ID_SHARE = 0.9;
/** In a category's target encoding, the overall mean counts as this many rows. */
const SMOOTH = 5;

function sumOfCounts(counts: readonly CategoryCount[]): number {
  return counts.reduce((sum, { count }) => sum + count, 0);
}

/** The categories of a text column that can be learnt from, the most frequent first. */
function recurring(features: Features, col: number, maxCategories: number): CategoryCount[] {
  const texts = features.columns[col].categories ?? [];
  const codeCounts = countCodes(features, col);
  let present = 0;
  let used = 0;
  for (const count of codeCounts) {
    present += count;
    used += Math.sign(count);
  }
  if (used > maxCategories && used > ID_SHARE * present) return [];

  const counts = new Map<Category, number>([[null, features.rows - present]]);
  codeCounts.forEach((count, code) => {
    if (count === 0) return;
    const category = looseCategory(texts[code]);
    counts.set(category, (counts.get(category) ?? 0) + count);
  });
  const distinct = counts.size - 1;
  const values = features.rows - (counts.get(null) ?? 0);
  const isManyValued =
    distinct > Math.max(FEW_TEXTS, Math.min(maxCategories, MANY_VALUED_SHARE * values));
  const frequent = [...counts]
    .map(([category, count]) => ({ category, count }))
    .filter(({ count }) => count >= (isManyValued ? MIN_ROWS_AMONG_MANY : MIN_ROWS));
  const covered = sumOfCounts(frequent.filter(({ category }) => category !== null));
  if (covered <= MIN_RECURRING_SHARE * values) return [];
  return frequent.sort((a, b) => b.count - a.count || compareCategories(a.category, b.category));
}

function sorted(counts: readonly CategoryCount[]): Category[] {
  return counts.map(({ category }) => category).sort(compareCategories);
}

function forCategories(data: TransformerSet, col: number, options: Options): Encoding[] {
  const { maxCategories, standardize } = options;
  const frequent = recurring(data.features, col, maxCategories);
  if (frequent.length === 0) return [];
  const categories = sorted(frequent);
  const first: Encoding =
    data.consumer?.text && data.consumer.gaps
      ? { encoder: "unchanged", col, learned: { categories } }
      : {
          encoder: "categoryIndicators",
          col,
          learned: { categories: sorted(frequent.slice(0, maxCategories)) },
        };
  if (!data.task || frequent.length <= maxCategories) return [first];
  const settings = { smooth: SMOOTH, maxWidth: maxCategories, standardize };
  const learned = fitTargetMeans(data as TrainingSet, col, categories, settings);
  return [first, { encoder: "targetMeans", col, learned }];
}

/** Chooses for columns of numbers, booleans and dates. */
function numberChooser(
  data: TransformerSet,
  { standardize }: Options,
): (col: number) => Encoding[] {
  const { features, consumer } = data;
  const moments = standardize ? momentsOf({ features }) : undefined;
  const values = new Float64Array(features.rows);
  return (col) => {
    const present = gatherPresent(features, col, values);
    if (present === 0) return [];
    const isBoolean = features.columns[col].kind === "boolean";
    const scaling =
      moments && !isBoolean
        ? { centre: moments.means[col], scale: deviationOf(moments, col) }
        : undefined;
    if (consumer?.gaps) {
      return scaling
        ? [{ encoder: "scaled", col, learned: { fill: null, ...scaling } }]
        : [{ encoder: "unchanged", col, learned: { categories: [] } }];
    }
    const median = medianOf(values, present);
    const learned = {
      fill: isBoolean ? Math.floor(median) : median,
      centre: 0,
      scale: 1,
      ...scaling,
    };
    const filled: Encoding = { encoder: "scaled", col, learned };
    if (features.rows - present < MIN_ROWS) return [filled];
    return [filled, { encoder: "missingIndicator", col, learned: null }];
  };
}

/** Gives each column's encodings: none for one that is dropped. */
export function chooserOf(
  data: TransformerSet,
  options: Options,
): (col: number) => Routine<Encoding[]> {
  const forNumbers = numberChooser(data, options);
  return function* (col) {
    yield;
    const { kind } = data.features.columns[col];
    return kind === "string" ? forCategories(data, col, options) : forNumbers(col);
  };
}
