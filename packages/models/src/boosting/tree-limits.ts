// How large a tree may grow, and so how many threads it can keep busy.
import { countOf } from "@sepal/linalg/options";
import { featureCount, type MaxFeatures } from "../tree/tree-options.js";
import type { Settings } from "./boost.wasm.js";
import type { BoostingOptions } from "./options.js";
import type { Sample } from "./sample.js";

/** In the time that a tree spends on one row of one column: its other work on a row. */
const ROW_COST = 10;
/** In the same unit, what a thread pays to share a tree. Most is for passing histograms between caches. */
const SHARING_COST = { tree: 150_000, leaf: 4400, bin: 3.4 };

type TreeLimits = Pick<
  Settings,
  "minLeaf" | "maxDepth" | "maxLeaves" | "bestFirst" | "columnsPerTree" | "columnsPerSplit"
>;

/** A fraction rounds up, as in scikit-learn's boosting, where its forests round down. */
function columnCount(size: MaxFeatures, cols: number): number {
  return featureCount(typeof size === "number" ? countOf(size, cols, Math.ceil) : size, cols);
}

export function treeLimits(training: Sample, options: Required<BoostingOptions>): TreeLimits {
  const rows = training.rows.length;
  const minLeaf = Math.min(rows, countOf(options.minSamplesLeaf, rows, Math.ceil));
  const maxDepth = Math.min(rows, options.maxDepth ?? rows);
  const reachable = Math.min(2 ** maxDepth, Math.ceil(rows / minLeaf));
  const maxLeaves = Math.min(reachable, options.maxLeafNodes ?? reachable);
  const columnsPerTree = columnCount(options.maxFeaturesPerTree, training.features.cols);
  const columnsPerSplit = columnCount(options.maxFeatures, columnsPerTree);
  return {
    minLeaf,
    maxDepth,
    maxLeaves,
    bestFirst: maxLeaves < reachable,
    columnsPerTree,
    columnsPerSplit,
  };
}

/** The most threads for which each one's part of a tree outweighs the cost of sharing it. */
export function mostThreads(training: Sample, options: Required<BoostingOptions>): number {
  const { maxLeaves, columnsPerTree } = treeLimits(training, options);
  const { tree, leaf, bin } = SHARING_COST;
  const work = training.rows.length * (columnsPerTree + ROW_COST);
  const cost = tree + maxLeaves * (leaf + bin * columnsPerTree * options.maxBins);
  return Math.max(1, Math.floor(work / cost));
}
