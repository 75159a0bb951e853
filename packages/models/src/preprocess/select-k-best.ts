import { SepalError } from "@sepal/linalg";
import { takeColumns } from "../contract/features.js";
import type { Input } from "../contract/input.js";
import type { Label } from "../contract/labels.js";
import { countOf } from "../contract/options.js";
import * as rules from "../contract/rules.js";
import { requireTwoClasses, type TransformerSet } from "../contract/training-set.js";
import { defineTransformer } from "../contract/transformer.js";
import { momentsOf, sumsOfSquares } from "../statistics/moments.js";

export interface SelectKBestOptions {
  /**
   * How many columns to keep: a count, a fraction or "all".
   * @default 10
   */
  readonly k?: number | "all";
}

export interface SelectKBestDetails {
  /** Each column's F score: NaN if it is constant, and Infinity if it is so within each class. */
  readonly scores: number[];
  /** The indices of the columns that are kept, in their original order. */
  readonly selected: number[];
}

interface State {
  readonly scores: Float64Array;
  readonly selected: Int32Array;
}

/** One-way analysis of variance: the variance between classes over the variance within them. */
function anovaScores({ features, classes, labels }: TransformerSet): Float64Array {
  if (!classes || !labels) {
    throw new SepalError("invalid-input", "selectKBest needs the labels: call fit(X, y).");
  }
  requireTwoClasses({ classes, labels }, "selectKBest");
  const { rows, cols } = features;
  const moments = momentsOf({ features, classes, labels });
  return new Float64Array(cols).map((_, col) => {
    const { between, within } = sumsOfSquares(moments, cols, col);
    return between / (classes.length - 1) / (within / (rows - classes.length));
  });
}

function keptCount(k: number | "all", cols: number): number {
  return k === "all" ? cols : Math.min(cols, countOf(k, cols, Math.floor));
}

/** NaN ranks last. Of equal scores the later column wins, as in scikit-learn. */
function bestColumns(scores: Float64Array, count: number): Int32Array {
  const rank = (col: number): number => (Number.isNaN(scores[col]) ? -1 : scores[col]);
  const ranked = [...scores.keys()].sort((a, b) => rank(b) - rank(a) || b - a);
  return new Int32Array(ranked.slice(0, count)).sort();
}

/** Keeps the columns with the highest ANOVA F scores. */
export const selectKBest = defineTransformer<SelectKBestOptions, State, SelectKBestDetails>({
  kind: "selectKBest",
  options: { k: [rules.either(rules.size(), rules.oneOf("all")), 10] },
  fit(data, { k }, warn) {
    const { cols } = data.features;
    if (k !== "all" && k > cols)
      warn(`selectKBest: k is ${k}, but there are ${cols} columns. All are kept.`);
    const scores = anovaScores(data);
    return { scores, selected: bestColumns(scores, keptCount(k, cols)) };
  },
  transform: ({ state: { selected } }, features) =>
    selected.length === features.cols ? features : takeColumns(features, selected),
  saved: ({ columns, options: { k } }) =>
    rules.fields({
      scores: rules.floats(columns.length, (score) => !(score < 0)),
      selected: rules.indices(columns.length, keptCount(k, columns.length)),
    }),
  details: {
    scores: ({ state }) => [...state.scores],
    selected: ({ state }) => [...state.selected],
  },
});

/** Each column's ANOVA F score, for a ranking. To choose columns, put `selectKBest` in a pipeline. */
export function fScores(X: Input, y: ArrayLike<Label>): number[] {
  return selectKBest({ k: "all" }).fit(X, y).scores;
}
