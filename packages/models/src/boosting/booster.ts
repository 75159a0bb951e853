import type { Routine } from "../runtime/job.js";
import { weightedQuantile } from "../statistics/quantile.js";
import {
  featureOf,
  isCategorical,
  isLeaf,
  nodeCount,
  SET_WORDS,
  type Tree,
} from "../tree/format/tree.js";
import { takeTree } from "../tree/format/tree-buffers.js";
import type { Binning } from "./binning.js";
import { MAX_BINS, type Workspace } from "./boost.wasm.js";
import { categoryEncoder } from "./categories.js";
import { allocateSettings, scoresValues } from "./kernel-settings.js";
import { restoreMonotonicity } from "./monotonic.js";
import type { Objective } from "./objective.js";
import type { BoostingOptions } from "./options.js";
import { columnAt, type Sample, type Samples } from "./sample.js";

/** About 10 ms of growing. */
const CELLS_BETWEEN_PAUSES = 2e7;

/** The binned table and its running scores, in a kernel's memory. */
export class Booster {
  readonly #workspace: Workspace;
  readonly #objective: Objective;
  readonly #binning: Binning;
  readonly #settings: ReturnType<typeof allocateSettings>;
  /** The training and held-out rows, each with the kernel's number for its first. */
  readonly #samples: readonly [Sample, number][];
  /** Room for two numbers for each row. */
  readonly #scratch: number;

  constructor(
    workspace: Workspace,
    samples: Samples,
    objective: Objective,
    binning: Binning,
    options: Required<BoostingOptions>,
  ) {
    const binTotal = binning.edges.reduce((total, { length }) => total + length + 2, 0);
    const settings = allocateSettings(workspace, samples, objective, options, binTotal);
    this.#workspace = workspace;
    this.#objective = objective;
    this.#binning = binning;
    this.#settings = settings;
    this.#samples = [
      [samples.training, 0],
      [samples.heldOut, settings.heldOutStart],
    ];
    this.#scratch = workspace.reserve(2 * settings.rows + MAX_BINS, 8);

    const { f64 } = workspace;
    const { offset, scale, start } = objective;
    for (const [{ targets, weights }, first] of this.#samples) {
      for (let i = 0; i < targets.length; i++) {
        f64[settings.targets / 8 + first + i] = (targets[i] - offset) / scale;
        f64[settings.weights / 8 + first + i] = weights ? weights[i] : 1;
      }
    }
    for (let output = 0, at = settings.scores / 8; output < start.length; output++) {
      f64.fill(start[output], at, at + settings.rows);
      at += settings.rows;
    }
    workspace.configure(settings);
    workspace.exports.start(options.seed);
  }

  /** Comes before the first round. */
  *binColumns(): Routine<void> {
    const { f64, exports } = this.#workspace;
    const { edges, categories, directions } = this.#binning;
    const edgesAt = this.#scratch + this.#settings.rows * 8;
    for (const [col, bins] of categories.entries()) {
      for (const [{ features, rows }, first] of this.#samples) {
        const values = columnAt(features, col, rows);
        f64.set(
          bins ? values.map(categoryEncoder(features, col, bins)) : values,
          this.#scratch / 8 + first,
        );
      }
      f64.set(edges[col], edgesAt / 8);
      exports.binColumn(col, this.#scratch, edgesAt, edges[col].length, !!bins, directions[col]);
      yield;
    }
  }

  /** Adds a tree for each output. Of two classes, the first keeps the logit 0 and needs none. */
  *round(trees: Tree[]): Routine<void> {
    const workspace = this.#workspace;
    const kernel = workspace.exports;
    const { baseline, start, quantile } = this.#objective;
    for (let output = baseline.length - start.length; output < baseline.length; output++) {
      kernel.beginTree();
      let leaves = 0;
      while (leaves === 0) {
        yield;
        leaves = kernel.grow(CELLS_BETWEEN_PAUSES);
      }
      const setWords = kernel.setCount() * SET_WORDS;
      const tree = takeTree(workspace, this.#settings, 2 * leaves - 1, leaves, setWords);
      if (quantile !== undefined) this.#refitLeaves(tree, quantile);
      kernel.finishTree();
      trees.push(this.#inUsersUnits(tree, output));
    }
  }

  /** On the objective's scale. */
  heldOutLoss(): number {
    return this.#workspace.exports.heldOutLoss();
  }

  /** For each column, the gain of all its splits so far. */
  gains(): Float64Array {
    return this.#workspace.takeFloats(this.#settings.gains, this.#settings.cols);
  }

  /** The pinball loss has no curvature, so a leaf takes its residuals' quantile (Friedman, 2001). */
  #refitLeaves(tree: Tree, quantile: number): void {
    const { f64, exports } = this.#workspace;
    const { rows, learningRate, values } = this.#settings;
    const [[training]] = this.#samples;
    const residuals = f64.subarray(this.#scratch / 8);
    const weights = residuals.subarray(rows);
    for (let leaf = 0; leaf < tree.values.length; leaf++) {
      const count = exports.gatherResiduals(leaf, residuals.byteOffset, weights.byteOffset);
      const own = training.weights && weights.subarray(0, count);
      tree.values[leaf] =
        count && learningRate * weightedQuantile(residuals.subarray(0, count), quantile, own);
    }
    const { directions } = this.#binning;
    if (directions.some(Boolean)) restoreMonotonicity(tree, directions);
    f64.set(tree.values, values / 8);
  }

  #inUsersUnits(tree: Tree, output: number): Tree {
    const { thresholds, values } = tree;
    const scale = scoresValues(this.#objective) ? this.#objective.scale : 1;
    for (let leaf = 0; leaf < values.length; leaf++) values[leaf] *= scale;
    tree.outputs.fill(output);
    for (let node = 0; node < nodeCount(tree); node++) {
      if (isLeaf(tree, node) || isCategorical(tree, node)) continue;
      // The last bin has no upper edge: that cut sends only missing values right.
      thresholds[node] =
        this.#binning.edges[featureOf(tree, node)][thresholds[node] - 1] ?? Number.MAX_VALUE;
    }
    return tree;
  }
}
