import { looseName, showList } from "@sepal/linalg";
import { rules } from "@sepal/linalg/options";
import { asNumbers, type Features, withValues } from "../data/features.js";
import { assemble, type Part } from "../preprocess/assemble.js";
import {
  type Category,
  compareCategories,
  countCodes,
  findCategory,
  sortedCategoriesRule,
} from "../preprocess/categories.js";
import { indicators, spellCategory } from "../preprocess/indicators.js";
import { deviationOf } from "../preprocess/rescale.js";
import { gatherPresent, medianOf } from "../statistics/median.js";
import { momentsOf } from "../statistics/moments.js";
import { defineTransformer } from "../transform/transformer.js";

export interface AutoPrepareOptions {
  /**
   * Gives numbers and dates a mean of 0 and a standard deviation of 1, as linear, neural and
   * neighbour models need. Booleans and indicators stay 0 and 1.
   * @default false
   */
  readonly standardize?: boolean;
  /**
   * The most indicators that one text column may add. The most frequent categories get them.
   * @default 32
   */
  readonly maxCategories?: number;
}

export interface AutoPrepareDetails {
  /** The columns that add nothing: those with no value, and text such as names or ids. */
  readonly dropped: string[];
  /** For each column, the texts that have an indicator, trimmed and in lower case. Null if it has none. */
  readonly categories: (string[] | null)[];
}

/** A value becomes `(value - centre) / scale`, and a gap counts as `fill`. */
interface NumberPlan {
  readonly fill: number;
  readonly centre: number;
  readonly scale: number;
}

/** Each category, in its loose spelling, has an indicator. Any other sets none. */
interface TextPlan {
  readonly categories: readonly Category[];
}

/** What becomes of one column. Null drops it. */
type Plan = NumberPlan | TextPlan | null;

/** One row cannot show that a category matters. */
const MIN_ROWS = 2;
/** In a many-valued column a text needs more, or it may be a name or an id that happens to recur. */
const MIN_ROWS_AMONG_MANY = 5;
const MIN_SHARE_AMONG_MANY = 0.01;
/** This few texts are never taken for names or ids, however short the table. */
const FEW_TEXTS = 5;
/** Where distinct texts are more than this share of the values, the column is many-valued. */
const MANY_VALUED_SHARE = 0.5;
/** Above this share it is an id or free text, and is not examined further. */
const ID_SHARE = 0.9;

/** Letter case and outer spaces make no difference, and blank text is a gap. */
function looseCategory(category: Category): Category {
  return typeof category === "string" ? looseName(category) || null : category;
}

function planText(features: Features, col: number, maxCategories: number): Plan {
  const texts = features.columns[col].categories ?? [];
  const codeCounts = countCodes(features, col);
  let present = 0;
  let used = 0;
  for (const count of codeCounts) {
    present += count;
    used += Math.sign(count);
  }
  if (used > maxCategories && used > ID_SHARE * present) return null;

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
  const minRows = isManyValued
    ? Math.max(MIN_ROWS_AMONG_MANY, MIN_SHARE_AMONG_MANY * values)
    : MIN_ROWS;
  const frequent = [...counts].filter(([, count]) => count >= minRows);
  if (frequent.every(([category]) => category === null)) return null;
  frequent.sort(([a, countA], [b, countB]) => countB - countA || compareCategories(a, b));
  const categories = frequent.slice(0, maxCategories).map(([category]) => category);
  return { categories: categories.sort(compareCategories) };
}

function numbers(features: Features, col: number, { fill, centre, scale }: NumberPlan): Part {
  const { cols, data, columns } = features;
  return {
    columns: [centre === 0 && scale === 1 ? columns[col] : asNumbers(columns[col])],
    write(target, width, offset, start, end) {
      for (let row = start; row < end; row++) {
        const value = data[row * cols + col];
        target[row * width + offset] = ((Number.isNaN(value) ? fill : value) - centre) / scale;
      }
    },
  };
}

function texts(features: Features, col: number, { categories }: TextPlan): Part {
  const spellings = categories.map((category) => spellCategory("string", category));
  return indicators(features, col, spellings, (text) =>
    findCategory(categories, looseCategory(text)),
  );
}

/** Makes any table fit for any model: it fills gaps in numbers, booleans and dates, and encodes text. */
export const autoPrepare = defineTransformer<
  AutoPrepareOptions,
  readonly Plan[],
  AutoPrepareDetails
>({
  kind: "autoPrepare",
  options: { standardize: [rules.flag(), false], maxCategories: [rules.integer(1), 32] },
  accepts: { gaps: true, text: true },

  *fit({ features }, { standardize, maxCategories }, warn) {
    const moments = standardize ? momentsOf({ features }) : undefined;
    const values = new Float64Array(features.rows);
    const planNumbers = (col: number): Plan => {
      const fill = medianOf(values, gatherPresent(features, col, values));
      if (Number.isNaN(fill)) return null;
      if (features.columns[col].kind === "boolean")
        return { fill: Math.floor(fill), centre: 0, scale: 1 };
      return {
        fill,
        centre: moments?.means[col] ?? 0,
        scale: moments ? deviationOf(moments, col) : 1,
      };
    };
    const plans: Plan[] = [];
    for (const [col, { kind }] of features.columns.entries()) {
      plans.push(kind === "string" ? planText(features, col, maxCategories) : planNumbers(col));
      yield;
    }
    const dropped = features.columns.filter((_, col) => !plans[col]).map(({ name }) => name);
    if (dropped.length > 0) {
      warn(
        `autoPrepare left out ${showList(dropped)}: no value recurs often enough to learn from.`,
      );
    }
    return plans;
  },

  transform({ state, options }, features) {
    const hasOnlyNumbers = state.every((plan) => plan && "fill" in plan);
    if (hasOnlyNumbers && !features.mayHaveMissing && !options.standardize) return features;
    const parts = state.flatMap((plan, col) => {
      if (!plan) return [];
      return "fill" in plan ? numbers(features, col, plan) : texts(features, col, plan);
    });
    const output = assemble(
      features,
      parts,
      "The output of autoPrepare (maxCategories narrows it)",
    );
    // Dividing can overflow.
    return options.standardize ? withValues(output, output.data, output.columns) : output;
  },

  saved: ({ columns }) =>
    rules.listOfLength(
      rules.orNull(
        rules.either(
          rules.fields<NumberPlan>({
            fill: rules.finite(),
            centre: rules.finite(),
            scale: rules.positive(),
          }),
          rules.fields<TextPlan>({ categories: sortedCategoriesRule() }),
        ),
      ),
      columns.length,
    ),

  details: {
    dropped: ({ state, columns }) =>
      columns.filter((_, col) => !state[col]).map(({ name }) => name),
    categories: ({ state }) =>
      state.map((plan) =>
        plan && "categories" in plan
          ? plan.categories.filter((text) => typeof text === "string")
          : null,
      ),
  },
});
