import { SepalError, show, showList } from "@sepal/linalg";
import { rules } from "@sepal/linalg/options";
import {
  describeColumn,
  type FeatureColumn,
  type Features,
  takeColumns,
} from "../data/features.js";
import { gatherPresent, medianOf } from "../statistics/median.js";
import { momentsOf } from "../statistics/moments.js";
import { defineTransformer } from "../transform/transformer.js";
import { type Category, categoryRule, countCategories } from "./categories.js";
import { rescaleTable } from "./cells.js";
import { usesKept } from "./uses.js";

export interface ImputerOptions {
  /**
   * What fills a column's missing values. "mostFrequent" and "constant" also serve for text.
   * @default "mean"
   */
  readonly strategy?: "mean" | "median" | "mostFrequent" | "constant";
  /**
   * The constant. By default it is 0, or "missing_value" for text.
   * @default null
   */
  readonly fillValue?: number | string | null;
  /**
   * Keeps a column that had no value in training, and fills it with the constant.
   * @default false
   */
  readonly keepEmptyFeatures?: boolean;
}

export interface ImputerDetails {
  /** What fills each column's missing values, or NaN for a column that is dropped. */
  readonly statistics: (number | string)[];
}

/** Each column's fill. It is null for a column that is dropped. */
type Fills = readonly Category[];

export function keptOf(fills: Fills): number[] {
  return [...fills.keys()].filter((col) => fills[col] !== null);
}

function constantFor({ kind }: FeatureColumn, fillValue: Category): Category {
  return fillValue ?? (kind === "string" ? "missing_value" : 0);
}

/** The smallest of them, on a tie. */
function mostFrequent(features: Features, col: number): Category {
  let best: Category = null;
  let most = 0;
  for (const { category, count } of countCategories(features, col)) {
    if (category !== null && count > most) [best, most] = [category, count];
  }
  return best;
}

function hasValue({ cols, data }: Features, col: number): boolean {
  for (let cell = col; cell < data.length; cell += cols) if (!Number.isNaN(data[cell])) return true;
  return false;
}

/** How a strategy finds the fill of a column that has values. */
function statisticOf(
  features: Features,
  { strategy, fillValue }: Required<ImputerOptions>,
): (col: number) => Category {
  if (strategy === "constant") return (col) => constantFor(features.columns[col], fillValue);
  if (strategy === "mostFrequent") return (col) => mostFrequent(features, col);
  if (strategy === "mean") {
    const { means } = momentsOf({ features });
    return (col) => means[col];
  }
  const values = new Float64Array(features.rows);
  return (col) => medianOf(values, gatherPresent(features, col, values));
}

function checkFill(features: Features, col: number, fill: Category, strategy: string): void {
  const isText = features.columns[col].kind === "string";
  if (fill === null || isText === (typeof fill === "string")) return;
  throw new SepalError(
    "invalid-input",
    `imputer cannot fill ${describeColumn(features, col)}, which holds ${isText ? "text" : "no text"}, with ${strategy === "constant" ? show(fill) : `a ${strategy}`}. Use strategy "mostFrequent", an imputer for each kind inside columns(), or autoPrepare().`,
  );
}

/** A column as it is once filled, and the number that stands for the fill in it. */
function filledColumn(column: FeatureColumn, fill: Category): [FeatureColumn, number] {
  const { kind, categories } = column;
  if (categories) {
    const code = categories.indexOf(String(fill));
    if (code >= 0) return [column, code];
    return [{ ...column, categories: [...categories, String(fill)] }, categories.length];
  }
  const isFraction = kind === "boolean" && fill !== 0 && fill !== 1;
  return [isFraction ? { ...column, kind: "number" } : column, Number(fill) || 0];
}

/** Fills each column's missing values with a value learnt from the training rows. */
export const imputer = defineTransformer<ImputerOptions, Fills, ImputerDetails>({
  kind: "imputer",
  options: {
    strategy: [rules.oneOf("mean", "median", "mostFrequent", "constant"), "mean"],
    fillValue: [categoryRule(), null],
    keepEmptyFeatures: [rules.flag(), false],
  },
  check({ strategy, fillValue }) {
    if (fillValue === null || strategy === "constant") return;
    throw new SepalError(
      "invalid-option",
      `imputer: fillValue needs strategy "constant", but the strategy is ${show(strategy)}.`,
    );
  },
  accepts: { gaps: true, text: true },

  fit({ features }, options, warn) {
    const statistic = statisticOf(features, options);
    const empty: number[] = [];
    const fills = features.columns.map((column, col) => {
      let fill: Category = null;
      if (hasValue(features, col)) fill = statistic(col);
      else if (options.keepEmptyFeatures) fill = constantFor(column, options.fillValue);
      else empty.push(col);
      checkFill(features, col, fill, options.strategy);
      return fill;
    });
    if (empty.length > 0) {
      warn(
        `imputer dropped ${showList(empty, (col) => describeColumn(features, col))}, which had no value in training. keepEmptyFeatures keeps such a column.`,
      );
    }
    return fills;
  },

  transform({ state }, features) {
    const kept = keptOf(state);
    const source = kept.length < state.length ? takeColumns(features, kept) : features;
    const filled = kept.map((col) => filledColumn(features.columns[col], state[col]));
    const columns = filled.map(([column]) => column);
    if (!source.mayHaveMissing) return { ...source, columns };

    const fills = new Float64Array(filled.map(([, fill]) => fill));
    const [zeros, ones] = [0, 1].map((value) => fills.map(() => value));
    // Only adding -0 leaves both zeros as they are.
    const data = rescaleTable(source, zeros, ones, -0, fills);
    return { ...source, data, columns, mayHaveMissing: false };
  },

  uses: (model, isNeeded) => usesKept(model, keptOf(model.state), isNeeded),
  saved: ({ columns }) => rules.listOfLength(categoryRule(), columns.length),

  details: { statistics: ({ state }) => state.map((fill) => fill ?? Number.NaN) },
});
