import { message, Random, SepalError } from "@sepal/linalg";
import { countOf, rules } from "@sepal/linalg/options";
import type { Learner } from "../contract/definition.js";
import { weightedRows } from "../data/hold-out.js";
import type { Classes } from "../tasks/classification.js";
import type { ClassifierDefinition } from "../tasks/classifier.js";
import { defineClassifier } from "../tasks/classifier.js";
import { defineRegressor } from "../tasks/regressor.js";
import {
  type AveragedTrees,
  averagedTreesRules,
  averageLeaves,
  averageValues,
  explainAverage,
  type ImportanceDetails,
} from "../tree/averaged-trees.js";
import type { GrownTree } from "../tree/exact/grow-processor.js";
import { growTrees, type TreeSet } from "../tree/exact/grow-trees.js";
import { toShares } from "../tree/format/tree.js";
import {
  CLASS_TREE_OPTIONS,
  type ClassTreeOptions,
  growthLimits,
  MAX_ESTIMATORS,
  MAX_FEATURES,
  type MaxFeatures,
  TREE_OPTIONS,
  type TreeOptions,
} from "../tree/tree-options.js";
import { outOfBagScore } from "./out-of-bag.js";

interface ForestOptions extends TreeOptions {
  /**
   * The number of trees.
   * @default 100
   */
  readonly nEstimators?: number;
  /**
   * How many columns are drawn for each split: a count, a fraction, "sqrt", "log2", or null for all.
   * @default "sqrt" for a classifier, null for a regressor
   */
  readonly maxFeatures?: MaxFeatures;
  /**
   * How many rows each tree draws: a count, a fraction, or null for as many as there are.
   * @default null
   */
  readonly maxSamples?: number | null;
  /**
   * Whether to score each row by the trees that did not draw it, which gives `oobScore`.
   * @default false
   */
  readonly oobScore?: boolean;
}

export interface RandomForestRegressorOptions extends ForestOptions {
  /**
   * Whether each tree learns from rows drawn with replacement, and not from all.
   * @default true
   */
  readonly bootstrap?: boolean;
}

export interface ExtraTreesRegressorOptions extends ForestOptions {
  /**
   * Whether each tree learns from rows drawn with replacement, and not from all.
   * @default false
   */
  readonly bootstrap?: boolean;
}

export interface RandomForestOptions extends RandomForestRegressorOptions, ClassTreeOptions {}

export interface ExtraTreesOptions extends ExtraTreesRegressorOptions, ClassTreeOptions {}

export interface ForestDetails extends ImportanceDetails {
  /** Accuracy or R² on rows that the voting trees did not draw. Null without the `oobScore` option. */
  readonly oobScore: number | null;
}

interface State extends AveragedTrees {
  readonly oobScore: number | null;
}

function drawCountFor(data: TreeSet, maxSamples: number | null): number {
  const rows = weightedRows(data).length;
  return maxSamples === null ? rows : Math.min(rows, countOf(maxSamples, rows, Math.round));
}

/** Each tree counts the same, however much it gained. */
function meanImportances(grown: readonly GrownTree[]): Float64Array {
  const sums = new Float64Array(grown[0].gains.length);
  for (const { gains } of grown) {
    toShares(gains);
    for (let col = 0; col < sums.length; col++) sums[col] += gains[col];
  }
  return toShares(sums);
}

function forest(
  kind: string,
  randomCuts: boolean,
): Learner<RandomForestRegressorOptions, State, ForestDetails, TreeSet, Partial<Classes>> {
  return {
    kind,
    options: {
      nEstimators: [rules.integer(1, MAX_ESTIMATORS), 100],
      ...TREE_OPTIONS,
      maxFeatures: [MAX_FEATURES, null],
      bootstrap: [rules.flag(), !randomCuts],
      maxSamples: [rules.orNull(rules.size()), null],
      oobScore: [rules.flag(), false],
    },
    check({ bootstrap, oobScore, maxSamples }) {
      if (bootstrap || (!oobScore && maxSamples === null)) return;
      const option = oobScore ? "oobScore" : "maxSamples";
      throw new SepalError(
        "invalid-option",
        message`${kind}: ${{ option }} needs ${{ option: "bootstrap" }} to be true.`,
        { option },
      );
    },
    accepts: { gaps: true, weights: true },
    *fit(data, options, warn) {
      const random = new Random(options.seed);
      const seeds = Array.from({ length: options.nEstimators }, () => random.uint32());
      const grown = yield* growTrees(data, growthLimits(options, data.features), seeds, {
        randomCuts,
        drawCount: options.bootstrap ? drawCountFor(data, options.maxSamples) : 0,
        listsOutOfBag: options.oobScore,
      });
      return {
        trees: grown.map(({ tree }) => tree),
        importances: meanImportances(grown),
        oobScore: options.oobScore ? yield* outOfBagScore(grown, data, warn) : null,
      };
    },
    explain: explainAverage,
    saved: (model) =>
      rules.fields<State>({
        ...averagedTreesRules(model),
        oobScore: rules.orNull(rules.rule("a number", (score) => typeof score === "number")),
      }),
    details: {
      featureImportances: ({ state }) => [...state.importances],
      oobScore: ({ state }) => state.oobScore,
    },
  };
}

function forestOfClasses(
  kind: string,
  randomCuts: boolean,
): ClassifierDefinition<RandomForestOptions, State, ForestDetails> {
  const shared = forest(kind, randomCuts);
  return {
    ...shared,
    options: { ...shared.options, ...CLASS_TREE_OPTIONS, maxFeatures: [MAX_FEATURES, "sqrt"] },
    predictProba: averageLeaves,
  };
}

/** The mean of trees that each see resampled rows, and a few columns at each split (Breiman, 2001). */
export const randomForest = defineClassifier<RandomForestOptions, State, ForestDetails>(
  forestOfClasses("randomForest", false),
);

/** A forest whose trees draw each column's cut at random (Geurts, Ernst and Wehenkel, 2006). */
export const extraTrees = defineClassifier<ExtraTreesOptions, State, ForestDetails>(
  forestOfClasses("extraTrees", true),
);

/** The mean of regression trees that each see resampled rows. */
export const randomForestRegressor = defineRegressor<
  RandomForestRegressorOptions,
  State,
  ForestDetails
>({
  ...forest("randomForestRegressor", false),
  predict: averageValues,
});

/** The mean of regression trees that draw each column's cut at random. */
export const extraTreesRegressor = defineRegressor<
  ExtraTreesRegressorOptions,
  State,
  ForestDetails
>({
  ...forest("extraTreesRegressor", true),
  predict: averageValues,
});
