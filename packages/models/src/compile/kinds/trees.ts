import type { BoostedTrees } from "../../boosting/boosted-trees.js";
import { unknownBin } from "../../boosting/coercion.js";
import type { Contributions } from "../../contract/definition.js";
import {
  type AdaBoostOptions,
  type State as AdaBoostState,
  votingTrees,
} from "../../ensemble/ada-boost.js";
import { voteScales } from "../../ensemble/ada-boost-votes.js";
import type { AveragedTrees } from "../../tree/averaged-trees.js";
import { decisionTree } from "../../tree/decision-tree.js";
import type { Tree } from "../../tree/format/tree.js";
import { surveyOf } from "../../tree/predict/tree-shap.js";
import { runtime } from "../calls.js";
import type { AnyStage, Explain, Outputs } from "../runtime/index.js";
import {
  blankRows,
  type CompiledModel,
  type Context,
  type Fit,
  type Flow,
  inSequence,
  type ModelCompiler,
} from "./compiler.js";
import { leafError, written, writtenCovers } from "./written-trees.js";

/** The sum of some trees over a divisor, plus an offset for each output. */
function summed(
  trees: readonly Tree[],
  offsets: readonly number[],
  divisor: number,
  scale: Contributions["scale"],
  { columns }: Flow,
  joined = written(trees),
): { stage: AnyStage; explain(): Explain } {
  return {
    stage: runtime.leafSums(joined, columns.length, offsets, divisor),
    explain() {
      const covers = writtenCovers(trees, joined);
      const { depth, expected } = surveyOf(trees, offsets.length);
      const pointCount = Math.ceil(Math.min(depth, columns.length) / 2);
      const base = expected.map((sum, at) => offsets[at] + sum / divisor);
      return runtime.treeContributions(joined, covers, pointCount, divisor, {
        scale,
        base,
      });
    },
  };
}

function averaged({ state: { trees }, classes }: Fit<AveragedTrees>, input: Flow): CompiledModel {
  const zeros = classes?.map(() => 0) ?? [0];
  const { stage, explain } = summed(trees, zeros, trees.length, "value", input);
  return { stages: [stage], explained: () => ({ explain: explain(), columns: input.columns }) };
}

function boosted(
  state: BoostedTrees,
  scale: "logit" | "log" | "value",
  input: Flow,
  context: Context,
): CompiledModel {
  const { trees, baseline, categories, coercions, missing } = state;
  const encoders = categories.map((bins, col) => {
    const coercion = coercions?.[col] ?? "none";
    const texts = bins?.map((bin) => (bin.length === 1 ? bin[0] : bin));
    const encode = texts ? runtime.binned(texts, unknownBin(coercion)) : runtime.unchanged;
    if (missing !== undefined) return runtime.coerced(coercion, encode, missing);
    return coercion === "none" ? encode : runtime.coerced(coercion, encode);
  });
  const encode =
    (coercions || missing !== undefined || categories.some(Boolean)) &&
    runtime.encoded([...encoders.keys()], encoders);
  const error = context.mayRound ? leafError(trees, scale) : 0;
  const joined = written(
    trees,
    categories.map((bins) => bins?.length ?? 0),
    error,
  );
  const { stage, explain } = summed(trees, [...baseline], 1, scale, input, joined);
  const link = { logit: [runtime.softmax], log: [runtime.exponential], value: [] }[scale];
  return {
    stages: [...(encode ? [encode] : []), stage, ...link],
    explained: () => ({
      explain: encode ? runtime.after(encode, explain()) : explain(),
      columns: input.columns,
    }),
  };
}

function adaBoost(
  fit: Fit<AdaBoostState, AdaBoostOptions>,
  input: Flow,
  context: Context,
): CompiledModel {
  const { state, options, classes } = fit;

  if (state.members.every(({ spec }) => spec.definition === decisionTree.definition)) {
    const trees = votingTrees(fit, blankRows(input, 0));
    const { stage, explain } = summed(
      trees,
      classes.map(() => 0),
      1,
      "logit",
      input,
    );
    return {
      stages: [stage, runtime.softmax],
      explained: () => ({ explain: explain(), columns: input.columns }),
    };
  }
  const scales = voteScales(options.algorithm, state.voteWeights, classes.length);
  const members = state.members.map((member) => context.model(member, input));
  const votes = members.map(({ stages, decide = runtime.likeliest }, index): [number, Outputs] => [
    scales[index],
    inSequence([...stages, options.algorithm === "SAMME" ? runtime.vote(decide) : runtime.logVote]),
  ]);
  return { stages: [runtime.weightedSum(classes.length, ...votes), runtime.softmax] };
}

export const TREE_MODELS: Readonly<Record<string, ModelCompiler>> = {
  adaBoost,
  decisionTree: averaged,
  decisionTreeRegressor: averaged,
  extraTrees: averaged,
  extraTreesRegressor: averaged,
  gradientBoosting: ({ state }: Fit<BoostedTrees>, input, context) =>
    boosted(state, "logit", input, context),
  gradientBoostingRegressor: (
    { state, options }: Fit<BoostedTrees, { loss: string }>,
    input,
    context,
  ) => boosted(state, options.loss === "poisson" ? "log" : "value", input, context),
  randomForest: averaged,
  randomForestRegressor: averaged,
};
