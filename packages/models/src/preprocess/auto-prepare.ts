import { showList } from "@sepal/linalg";
import { rules } from "@sepal/linalg/options";
import type { Learned } from "../contract/definition.js";
import { type Features, withValues } from "../data/features.js";
import { defineTransformer } from "../transform/transformer.js";
import { numberEncoderOf } from "./auto/for-numbers.js";
import { encodingsForText } from "./auto/for-text.js";
import type { AutoPrepareOptions } from "./auto/options.js";
import {
  crossFitAll,
  type Encoding,
  type Encodings,
  encodeAll,
  encodingsRule,
  type OriginDetails,
  originsOf,
  usedByEncodings,
} from "./encode/encodings.js";

export interface AutoPrepareDetails extends OriginDetails {
  /** The columns that add nothing: those with no value, and text such as names or ids. */
  readonly dropped: string[];
  /** For each column, the texts that it keeps as categories. Null if it keeps none. */
  readonly categories: (string[] | null)[];
}

type Prepared = Learned<AutoPrepareOptions, Encodings>;

const OUTPUT = "The output of autoPrepare (maxCategories narrows it)";

function droppedOf({ state, columns }: Pick<Prepared, "state" | "columns">): string[] {
  const used = new Set(
    state.filter(({ encoder }) => encoder !== "placeholder").map(({ col }) => col),
  );
  return columns.filter((_, col) => !used.has(col)).map(({ name }) => name);
}

function categoriesOf({ state, columns }: Prepared): (string[] | null)[] {
  const lists: (string[] | null)[] = columns.map(() => null);
  // Where a column has two lists, the later holds the earlier.
  for (const { col, learned } of state) {
    if (columns[col].kind !== "string" || !learned || !("categories" in learned)) continue;
    lists[col] = learned.categories.filter((text) => typeof text === "string");
  }
  return lists;
}

/** Each column's first encoding comes in the column's own turn, and its others after all of those. */
function inOrder(byColumn: readonly Encodings[], keepsPositions: boolean): Encodings {
  const firsts = byColumn.flatMap(([first], col): Encoding | [] => {
    return first ?? (keepsPositions ? { encoder: "placeholder", col, learned: null } : []);
  });
  return [...firsts, ...byColumn.flatMap((encodings) => encodings.slice(1))];
}

/** Dividing can overflow. */
function checked(output: Features, { standardize }: AutoPrepareOptions): Features {
  return standardize ? withValues(output, output.data, output.columns) : output;
}

/** Version 1 had one entry for each column: its scaling, its categories, or null. */
function fromVersion1(plans: readonly (object | null)[]): unknown {
  return plans.flatMap((learned, col) =>
    learned ? { encoder: "fill" in learned ? "scaled" : "categoryIndicators", col, learned } : [],
  );
}

/** Makes any table fit for the model that follows it, and gives that model all that it can use. */
export const autoPrepare = defineTransformer<AutoPrepareOptions, Encodings, AutoPrepareDetails>({
  kind: "autoPrepare",
  options: {
    standardize: [rules.flag(), false],
    maxCategories: [rules.integer(1), 32],
    warnOfDropped: [rules.flag(), true],
  },
  accepts: { gaps: true, text: true, weights: true },

  *fit(data, options, warn) {
    const { columns } = data.features;
    const encodingsForNumbers = numberEncoderOf(data, options);
    const byColumn: Encodings[] = [];
    for (const [col, { kind }] of columns.entries()) {
      byColumn.push(
        kind === "string" ? yield* encodingsForText(data, col, options) : encodingsForNumbers(col),
      );
      yield;
    }
    // A model that takes categories may be told which they are by index.
    const { text, gaps } = data.consumer ?? {};
    const state = inOrder(byColumn, Boolean(text && gaps && byColumn.flat().length > 0));
    const dropped = droppedOf({ state, columns });
    if (options.warnOfDropped && dropped.length > 0) {
      warn(
        `autoPrepare left out ${showList(dropped)}: no value recurs often enough to learn from.`,
      );
    }
    return state;
  },

  transform: ({ state, options }, features) => checked(encodeAll(features, state, OUTPUT), options),

  *transformTraining({ state, options }, data) {
    return checked(yield* crossFitAll(data, state, {}, OUTPUT), options);
  },

  uses: usedByEncodings,
  saved: ({ columns }) => encodingsRule(columns.length),
  version1: { state: fromVersion1 },
  details: { dropped: droppedOf, categories: categoriesOf, origins: originsOf },
});
