// What `autoPrepare` makes of text: categories, the words of free text, or nothing of names and ids.
import type { Features } from "../../data/features.js";
import type { TrainingSet } from "../../data/training-set.js";
import type { Routine } from "../../runtime/job.js";
import type { TransformerSet } from "../../transform/transformer.js";
import { type Category, type CategoryCount, compareCategories, countTexts } from "../categories.js";
import type { Encoding } from "../encode/encodings.js";
import { fitTargetMeans } from "../encode/target-means.js";
import { fitTextScore, SCORED_TERMS } from "../encode/text.js";
import { learnVocabulary, MIN_TERM_ROWS } from "../encode/vocabulary.js";
import { isFreeText } from "../encode/words.js";
import { type AutoPrepareOptions, MIN_ROWS } from "./options.js";

type Options = Required<AutoPrepareOptions>;

/** In a many-valued column a text needs more, or it may be a name or an id that happens to recur. */
const MIN_ROWS_AMONG_MANY = 5;
/** Where the texts that recur fill less of a many-valued column than this, it holds names or ids. */
const MIN_RECURRING_SHARE = 0.1;
/** Unless one text alone fills this much. */
const COMMON_SHARE = 0.01;
/** This few texts are never taken for names or ids, however short the table. */
const FEW_TEXTS = 5;
/** Where distinct texts are more than this share of the values, the column is many-valued. */
const MANY_VALUED_SHARE = 0.5;
/** Phrases are categories too, where those that recur fill this share of the rows. */
const MIN_RECURRING_PHRASES = 0.5;
/** In a category's target encoding, the overall mean counts as this many rows. */
const SMOOTH = 5;

/** How the rows of a text column are spread over its texts. */
interface Spread {
  /** The texts that its rows hold. */
  readonly texts: readonly string[];
  /** The categories that can be learnt from, the most frequent first. */
  readonly frequent: readonly CategoryCount[];
  /** The share of its values that are among those. */
  readonly covered: number;
}

function spreadOf(features: Features, col: number, maxCategories: number): Spread {
  const counts = countTexts(features, col);
  const all = features.columns[col].categories ?? [];
  const texts = all.filter((_, code) => counts[code] > 0);
  const values = counts.reduce((sum, count) => sum + count, 0);
  const isManyValued =
    texts.length > Math.max(FEW_TEXTS, Math.min(maxCategories, MANY_VALUED_SHARE * values));
  const minRows = isManyValued ? MIN_ROWS_AMONG_MANY : MIN_ROWS;
  const frequent: CategoryCount[] = [];
  counts.forEach((count, code) => {
    if (count >= minRows) frequent.push({ category: all[code], count });
  });
  const covered = frequent.reduce((sum, { count }) => sum + count, 0) / values;
  const hasCategories =
    covered >= MIN_RECURRING_SHARE || frequent.some(({ count }) => count >= COMMON_SHARE * values);
  if (!hasCategories) return { texts, frequent: [], covered: 0 };
  const missing = features.rows - values;
  if (missing >= minRows) frequent.push({ category: null, count: missing });
  frequent.sort((a, b) => b.count - a.count || compareCategories(a.category, b.category));
  return { texts, frequent, covered };
}

function sorted(counts: readonly CategoryCount[]): Category[] {
  return counts.map(({ category }) => category).sort(compareCategories);
}

function asCategories(
  data: TransformerSet,
  col: number,
  frequent: readonly CategoryCount[],
  { maxCategories, standardize }: Options,
): Encoding[] {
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

function* asWords(
  data: TransformerSet,
  col: number,
  { maxCategories }: Options,
): Routine<Encoding[]> {
  const maxTerms = data.task ? SCORED_TERMS : maxCategories;
  const vocabulary = yield* learnVocabulary(data, col, maxTerms, MIN_TERM_ROWS);
  if (vocabulary.terms.length === 0) return [];
  if (!data.task) return [{ encoder: "textTerms", col, learned: { vocabulary } }];
  const learned = yield* fitTextScore(data as TrainingSet, col, vocabulary, maxCategories);
  return [{ encoder: "textScore", col, learned }];
}

export function* encodingsForText(
  data: TransformerSet,
  col: number,
  options: Options,
): Routine<Encoding[]> {
  const { texts, frequent, covered } = spreadOf(data.features, col, options.maxCategories);
  const isMostlyCategories = covered >= MIN_RECURRING_PHRASES;
  const isFewCategories = isMostlyCategories && texts.length <= options.maxCategories;
  const words = isFewCategories || !isFreeText(texts) ? [] : yield* asWords(data, col, options);
  if (words.length > 0 && !isMostlyCategories) return words;
  return [...asCategories(data, col, frequent, options), ...words];
}
