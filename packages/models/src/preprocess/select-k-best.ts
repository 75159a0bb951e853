import { countOf, rules } from "@sepal/linalg/options";
import { takeColumns } from "../data/features.js";
import type { Input } from "../data/input.js";
import type { Label } from "../data/labels.js";
import { momentsOf, sumsOfSquares } from "../statistics/moments.js";
import { weightedMean } from "../statistics/weighted.js";
import { requireTwoClasses } from "../tasks/classification.js";
import type { ClassificationSet } from "../tasks/classifier.js";
import type { RegressionSet } from "../tasks/regressor.js";
import { defineTransformer } from "../transform/transformer.js";
import { requireTarget } from "./require-target.js";
import { usesKept } from "./uses.js";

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
function anovaScores({ features, classes, labels }: ClassificationSet): Float64Array {
  requireTwoClasses({ classes }, "selectKBest");
  const { rows, cols } = features;
  const moments = momentsOf({ features, classes, labels });
  return new Float64Array(cols).map((_, col) => {
    const { between, within } = sumsOfSquares(moments, cols, col);
    return between / (classes.length - 1) / (within / (rows - classes.length));
  });
}

/** The F score of a straight line from each column to the target. */
function lineScores({ features, targets }: RegressionSet): Float64Array {
  const { rows, cols, data } = features;
  const { means, variances } = momentsOf({ features });
  const centre = weightedMean(targets);
  const products = new Float64Array(cols);
  let squares = 0;
  for (let row = 0; row < rows; row++) {
    const target = targets[row] - centre;
    squares += target * target;
    for (let col = 0; col < cols; col++)
      products[col] += target * (data[row * cols + col] - means[col]);
  }
  return products.map((product, col) => {
    if (variances[col] === 0) return Number.NaN;
    const explained = Math.min(1, product ** 2 / (rows * variances[col] * squares));
    return (explained / (1 - explained)) * Math.max(0, rows - 2);
  });
}

const F_SCORES = { classification: anovaScores, regression: lineScores };

function keptCount(k: number | "all", cols: number): number {
  return k === "all" ? cols : Math.min(cols, countOf(k, cols, Math.floor));
}

/** NaN ranks last. Of equal scores the later column wins, as in scikit-learn. */
function bestColumns(scores: Float64Array, count: number): Int32Array {
  const rank = (col: number): number => (Number.isNaN(scores[col]) ? -1 : scores[col]);
  const ranked = [...scores.keys()].sort((a, b) => rank(b) - rank(a) || b - a);
  return new Int32Array(ranked.slice(0, count)).sort();
}

/** Keeps the columns with the highest F scores: ANOVA's for classes, and a line's for numbers. */
export const selectKBest = defineTransformer<SelectKBestOptions, State, SelectKBestDetails>({
  kind: "selectKBest",
  options: { k: [rules.either(rules.size(), rules.oneOf("all")), 10] },
  fit(data, { k }, warn) {
    const { cols } = data.features;
    if (k !== "all" && k > cols)
      warn(`selectKBest: k is ${k}, but there are ${cols} columns. All are kept.`);
    const scores = F_SCORES[requireTarget("selectKBest", data).task.name](data as never);
    return { scores, selected: bestColumns(scores, keptCount(k, cols)) };
  },
  transform: ({ state: { selected } }, features) =>
    selected.length === features.cols ? features : takeColumns(features, selected),
  uses: (model, isNeeded) => usesKept(model, model.state.selected, isNeeded),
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

/** Each column's F score, for a ranking. To choose columns, put `selectKBest` in a pipeline. */
export function fScores(X: Input, y: ArrayLike<Label>): number[] {
  return selectKBest({ k: "all" }).fit(X, y).scores;
}
