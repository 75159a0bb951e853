import { type Cell, checkLimit, SepalError, show } from "@sepal/linalg";
import { rules } from "@sepal/linalg/options";
import { describeCell, type Features } from "../data/features.js";
import { defineTransformer } from "../transform/transformer.js";
import { assemble, type Part } from "./assemble.js";
import {
  type Category,
  type CategoryCount,
  compareCategories,
  countCategories,
  findCategory,
  sortedCategoriesRule,
} from "./categories.js";
import { cellOfCategory, indicators, NO_SLOT, spellCategory } from "./indicators.js";

export interface OneHotOptions {
  /**
   * What a category that training did not have gives: an error, zeros ("ignore"), or the
   * infrequent categories' indicator where there is one, and otherwise zeros.
   * @default "error"
   */
  readonly handleUnknown?: "error" | "ignore" | "infrequentIfExist";
  /**
   * Categories in fewer rows than this, a count or a fraction, share one indicator.
   * @default null
   */
  readonly minFrequency?: number | null;
  /**
   * The most indicators for one column, the shared one included. The rarest categories share it.
   * @default null
   */
  readonly maxCategories?: number | null;
  /**
   * Leaves out the first indicator of every column, or of those that have two.
   * @default null
   */
  readonly drop?: "first" | "ifBinary" | null;
}

export interface OneHotDetails {
  /** For each column, the categories that training had, sorted. A missing value is null, and comes last. */
  readonly categories: Cell[][];
  /** For each column, the categories that share its last indicator. */
  readonly infrequentCategories: Cell[][];
}

/** One column's categories. Both lists are sorted. */
export interface Encoding {
  readonly frequent: readonly Category[];
  readonly infrequent: readonly Category[];
}

type Options = Required<OneHotOptions>;
type SlotOptions = Pick<Options, "drop" | "handleUnknown">;

const OUTPUT = "The output of oneHot (maxCategories narrows it)";

function encodingOf(counts: CategoryCount[], rows: number, options: Options): Encoding {
  const { minFrequency, maxCategories } = options;
  const minCount = minFrequency !== null && minFrequency < 1 ? minFrequency * rows : minFrequency;
  let kept = counts.filter(({ count }) => count >= (minCount ?? 0));
  if (maxCategories !== null && kept.length >= maxCategories) {
    // The sort is stable, so of equally frequent categories the later stay, as in scikit-learn.
    kept = kept.sort((a, b) => a.count - b.count).slice(kept.length - maxCategories + 1);
  }
  const isKept = new Set(kept);
  const frequent: Category[] = [];
  const infrequent: Category[] = [];
  for (const entry of counts) (isKept.has(entry) ? frequent : infrequent).push(entry.category);
  return { frequent, infrequent };
}

export function slotsOf(
  { frequent, infrequent }: Encoding,
  { drop }: SlotOptions,
): [number, number] {
  const count = frequent.length + Math.min(1, infrequent.length);
  const dropped = drop === "first" || (drop === "ifBinary" && count === 2) ? Math.min(1, count) : 0;
  return [count - dropped, dropped];
}

/** The indicator that a category sets, or undefined if it is to be refused. */
export function slotOfCategory(
  encoding: Encoding,
  options: SlotOptions,
  category: Category,
): number | undefined {
  const { frequent, infrequent } = encoding;
  const [, dropped] = slotsOf(encoding, options);
  const position = findCategory(frequent, category);
  // A dropped first slot becomes -1, which is NO_SLOT.
  if (position >= 0) return position - dropped;
  const sharedSlot = infrequent.length > 0 ? frequent.length - dropped : NO_SLOT;
  if (options.handleUnknown === "infrequentIfExist") return sharedSlot;
  if (findCategory(infrequent, category) >= 0) return sharedSlot;
  return options.handleUnknown === "ignore" ? NO_SLOT : undefined;
}

function encode(features: Features, col: number, encoding: Encoding, options: Options): Part {
  const { kind } = features.columns[col];
  const [, dropped] = slotsOf(encoding, options);
  const spellings = encoding.frequent.map((category) => spellCategory(kind, category));
  if (encoding.infrequent.length > 0) spellings.push("(infrequent)");
  return indicators(features, col, spellings.slice(dropped), (category, cell) => {
    const slot = slotOfCategory(encoding, options, category);
    if (slot !== undefined) return slot;
    const found =
      category === null
        ? "a missing value"
        : `the category ${show(cellOfCategory(kind, category))}`;
    throw new SepalError(
      "invalid-input",
      `oneHot did not see ${found} in training, and found it at ${describeCell(features, cell)}. With handleUnknown: "ignore" it gives zeros.`,
    );
  });
}

/** Replaces each column, of any kind, with a column of 0 and 1 for each of its categories. */
export const oneHot = defineTransformer<OneHotOptions, readonly Encoding[], OneHotDetails>({
  kind: "oneHot",
  options: {
    handleUnknown: [rules.oneOf("error", "ignore", "infrequentIfExist"), "error"],
    minFrequency: [rules.orNull(rules.size()), null],
    maxCategories: [rules.orNull(rules.integer(1)), null],
    drop: [rules.oneOf("first", "ifBinary", null), null],
  },
  accepts: { gaps: true, text: true },

  fit({ features }, options) {
    let width = 0;
    return features.columns.map((_, col) => {
      const encoding = encodingOf(countCategories(features, col), features.rows, options);
      width += slotsOf(encoding, options)[0];
      checkLimit("columns", width, OUTPUT);
      return encoding;
    });
  },

  transform: ({ state, options }, features) =>
    assemble(
      features,
      state.map((encoding, col) => encode(features, col, encoding, options)),
      OUTPUT,
    ),

  saved: ({ columns }) =>
    rules.listOfLength(
      rules.fields({ frequent: sortedCategoriesRule(), infrequent: sortedCategoriesRule() }),
      columns.length,
    ),

  details: {
    categories: ({ state, columns }) =>
      state.map(({ frequent, infrequent }, col) =>
        [...frequent, ...infrequent]
          .sort(compareCategories)
          .map((category) => cellOfCategory(columns[col].kind, category)),
      ),
    infrequentCategories: ({ state, columns }) =>
      state.map(({ infrequent }, col) =>
        infrequent.map((category) => cellOfCategory(columns[col].kind, category)),
      ),
  },
});
