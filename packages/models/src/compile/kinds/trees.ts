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
import {
  depthOf,
  entryCount,
  firstEntry,
  isCategorical,
  isLeaf,
  leftChild,
  SET_WORDS,
  type Tree,
} from "../../tree/format/tree.js";
import { expectedOutput } from "../../tree/predict/tree-shap.js";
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

/** Half of the 1e-9 within which a compiled model agrees with its source. */
const LEAF_ERROR = 5e-10;

interface Split {
  readonly test: number;
  readonly cut: number;
  place: number;
}

/** A tree's nodes, level by level. */
function levelOrder(tree: Tree): number[] {
  const order = [0];
  for (const node of order) {
    if (!isLeaf(tree, node)) order.push(leftChild(tree, node), leftChild(tree, node) + 1);
  }
  return order;
}

/**
 * The call that gives the trees back. Splits recur from tree to tree, so each is written once, and
 * in order, which compresses well. With a `step`, leaves are rounded to whole numbers of it.
 */
function written(trees: readonly Tree[], step?: number): ReturnType<typeof runtime.readTrees> {
  const [shape, outputs, values, sets]: number[][] = [[], [], [], []];
  const met: Split[] = [];
  const known = new Map<number, Map<number, Split>>();
  for (const tree of trees) {
    for (const node of levelOrder(tree)) {
      const test = tree.nodes[2 * node];
      shape.push(isLeaf(tree, node) ? entryCount(tree, node) : 0);
      if (isLeaf(tree, node)) {
        const first = firstEntry(tree, node);
        for (let entry = first; entry < first + entryCount(tree, node); entry++) {
          outputs.push(tree.outputs[entry]);
          values.push(tree.values[entry]);
        }
        continue;
      }
      const cut = tree.thresholds[node] + (isCategorical(tree, node) ? sets.length / SET_WORDS : 0);
      const byCut = known.get(test) ?? new Map<number, Split>();
      const split = byCut.get(cut) ?? { test, cut, place: 0 };
      known.set(test, byCut.set(cut, split));
      met.push(split);
    }
    for (const word of tree.sets) sets.push(word);
  }
  const splits = [...known.values()].flatMap((byCut) =>
    [...byCut.values()].sort((a, b) => a.cut - b.cut),
  );
  for (const [place, split] of splits.entries()) split.place = place;
  return runtime.readTrees({
    shape: Int32Array.from(shape),
    places: Int32Array.from(met, ({ place }) => place),
    tests: Int32Array.from(splits, ({ test }) => test),
    cuts: Float64Array.from(splits, ({ cut }) => cut),
    outputs: Int32Array.from(outputs),
    values: step
      ? runtime.multiples(
          step,
          Float64Array.from(values, (value) => Math.round(value / step) + 0),
        )
      : Float64Array.from(values),
    sets: Int32Array.from(sets),
  });
}

/**
 * A power of two to round leaves to, so that no sum of them moves by more than `LEAF_ERROR`, or by
 * that share of itself where it is small. Undefined if it would leave nothing to round away.
 */
function leafStep(trees: readonly Tree[], scale: Contributions["scale"]): number | undefined {
  const largest = trees.reduce(
    (most, { values }) => values.reduce((a, b) => Math.max(a, Math.abs(b)), most),
    0,
  );
  const error = LEAF_ERROR * (scale === "value" ? Math.min(1, largest) : 1);
  const step = 2 ** Math.floor(Math.log2((2 * error) / trees.length));
  // An error in a logarithm grows with the value.
  return scale !== "log" && largest / step < Number.MAX_SAFE_INTEGER ? step : undefined;
}

/** The sum of some trees over a divisor, plus an offset for each output. */
function summed(
  trees: readonly Tree[],
  offsets: readonly number[],
  divisor: number,
  scale: Contributions["scale"],
  { columns }: Flow,
  step?: number,
): { stage: AnyStage; explain(): Explain } {
  const joined = written(trees, step);
  return {
    stage: runtime.leafSums(joined, offsets, divisor),
    explain() {
      const covers = trees.flatMap((tree) => levelOrder(tree).map((node) => tree.covers[node]));
      const depth = trees.reduce((deepest, tree) => Math.max(deepest, depthOf(tree)), 1);
      const pointCount = Math.ceil(Math.min(depth, columns.length) / 2);
      const base = expectedOutput(trees, offsets.length).map(
        (sum, at) => offsets[at] + sum / divisor,
      );
      return runtime.treeContributions(joined, Float64Array.from(covers), pointCount, divisor, {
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
  const { trees, baseline, categories, coercions } = state;
  const encoders = categories.map((bins, col) => {
    const coercion = coercions?.[col] ?? "none";
    const encode = bins ? runtime.binned(bins, unknownBin(coercion)) : runtime.unchanged;
    return coercion === "none" ? encode : runtime.coerced(coercion, encode);
  });
  const encode =
    (coercions || categories.some(Boolean)) && runtime.encoded([...encoders.keys()], encoders);
  const step = context.mayRound ? leafStep(trees, scale) : undefined;
  const { stage, explain } = summed(trees, [...baseline], 1, scale, input, step);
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
