// The encoders that learn nothing from the target.
import { rules } from "@sepal/linalg/options";
import { asNumbers } from "../../data/features.js";
import { copyOf } from "../assemble.js";
import { type Category, findCategory, sortedCategoriesRule } from "../categories.js";
import { indicators, NO_SLOT, spellCategory } from "../indicators.js";
import type { Encoder } from "./encoder.js";

/** A value becomes `(value - centre) / scale`. A missing one counts as `fill`, or stays missing. */
export interface Scaling {
  readonly fill: number | null;
  readonly centre: number;
  readonly scale: number;
}

export interface Categories {
  /** Sorted. */
  readonly categories: readonly Category[];
}

function categoriesRule(): ReturnType<Encoder<Categories>["saved"]> {
  return rules.fields({ categories: sortedCategoriesRule() });
}

/** The column as it is. Of a text column, `categories` are those that a model can learn from. */
export const unchanged: Encoder<Categories> = {
  encode: (features, col) => copyOf(features, [col]),
  saved: categoriesRule,
};

/** Missing values in place of a dropped column, so that those after it keep their positions. */
export const placeholder: Encoder<null> = {
  encode: ({ columns }, col) => ({
    columns: [{ name: columns[col].name, kind: "number", origin: columns[col].origin }],
    mayHaveMissing: true,
    write(target, width, offset, start, end) {
      for (let row = start; row < end; row++) target[row * width + offset] = Number.NaN;
    },
  }),
  saved: () => rules.oneOf(null),
};

export function scaledValue(value: number, fill: number, centre: number, scale: number): number {
  return ((Number.isNaN(value) ? fill : value) - centre) / scale;
}

export const scaled: Encoder<Scaling> = {
  encode({ cols, data, columns, mayHaveMissing }, col, { fill, centre, scale }) {
    const filler = fill ?? Number.NaN;
    return {
      columns: [centre === 0 && scale === 1 ? columns[col] : asNumbers(columns[col])],
      mayHaveMissing: mayHaveMissing && fill === null,
      write(target, width, offset, start, end) {
        for (let row = start; row < end; row++) {
          target[row * width + offset] = scaledValue(data[row * cols + col], filler, centre, scale);
        }
      },
    };
  },
  saved: () =>
    rules.fields({
      fill: rules.orNull(rules.finite()),
      centre: rules.finite(),
      scale: rules.positive(),
    }),
};

export const missingIndicator: Encoder<null> = {
  encode: (features, col) =>
    indicators(features, col, [spellCategory("number", null)], (category) =>
      category === null ? 0 : NO_SLOT,
    ),
  saved: () => rules.oneOf(null),
};

/** An indicator for each category. Any other sets none. */
export const categoryIndicators: Encoder<Categories> = {
  encode(features, col, { categories }) {
    const { kind } = features.columns[col];
    const spellings = categories.map((category) => spellCategory(kind, category));
    return indicators(features, col, spellings, (category) => findCategory(categories, category));
  },
  saved: categoriesRule,
};
