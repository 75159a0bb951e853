import type { MatrixData } from "@sepal/linalg";
import type { Workspace } from "@sepal/linalg/kernel";
import { countOf } from "@sepal/linalg/options";
import type { Routine } from "../runtime/job.js";
import {
  featureOf,
  isCategorical,
  isLeaf,
  nodeCount,
  SET_WORDS,
  type Tree,
} from "../tree/format/tree.js";
import { allocateTree, type TreeBuffers, takeTree } from "../tree/format/tree-buffers.js";
import { featureCount } from "../tree/tree-options.js";
import type { Exports } from "./boost.wasm.js";
import { type GradientBoostingOptions, MAX_BINS } from "./options.js";

/** About 10 ms of growing. */
const CELLS_BETWEEN_PAUSES = 2e7;
/** Past this, leaves do without a histogram of their own, and their children take longer. */
const HISTOGRAM_BYTES = 128 * 2 ** 20;
const CELL_BYTES = 16;
const HAS_GAPS = 1;
const CATEGORICAL = 2;

export interface BoostingData {
  /** Categories are bins already. */
  readonly X: MatrixData;
  readonly edges: readonly (readonly number[])[];
  readonly categorical: readonly boolean[];
  readonly labels: Int32Array;
  readonly weights?: Float64Array;
  readonly training: Int32Array;
  readonly heldOut: Int32Array;
  /** The logit that each class starts from. */
  readonly baseline: Float64Array;
}

/** The binned table and its running logits, in a kernel's memory. */
export class Booster {
  readonly #workspace: Workspace<Exports>;
  readonly #data: BoostingData;
  readonly #options: Required<GradientBoostingOptions>;
  readonly #at: TreeBuffers & Record<"gains" | "flags" | "heldOut", number>;

  constructor(
    workspace: Workspace<Exports>,
    data: BoostingData,
    options: Required<GradientBoostingOptions>,
  ) {
    const {
      X: { rows, cols },
      edges,
      labels,
      weights,
      training,
      heldOut,
      baseline,
    } = data;
    const minLeaf = Math.min(rows, countOf(options.minSamplesLeaf, training.length, Math.ceil));
    const maxDepth = Math.min(rows, options.maxDepth ?? rows);
    const reachable = Math.min(2 ** maxDepth, Math.ceil(training.length / minLeaf));
    const maxLeaves = Math.min(reachable, options.maxLeafNodes ?? reachable);

    const cellStarts = new Int32Array(cols + 1);
    for (let col = 0; col < cols; col++)
      cellStarts[col + 1] = cellStarts[col] + edges[col].length + 2;
    const affordable = Math.floor(HISTOGRAM_BYTES / (cellStarts[cols] * CELL_BYTES));
    const histograms = Math.max(2, Math.min(maxLeaves + 2, affordable));

    const listed = training.length + heldOut.length;
    const list = workspace.allocate(listed * 4);
    const at = {
      ...allocateTree(workspace, maxLeaves, maxLeaves, maxLeaves * SET_WORDS),
      gains: workspace.put(new Float64Array(cols)),
      flags: workspace.allocate(cols),
      heldOut: list + training.byteLength,
    };
    workspace.i32.set(training, list / 4);
    workspace.i32.set(heldOut, at.heldOut / 4);
    const startsAt = workspace.put(cellStarts);
    const labelsAt = workspace.put(new Float64Array(labels));
    const weightsAt = workspace.put(weights ?? new Float64Array(rows).fill(1));

    const kernel = workspace.exports;
    kernel.planData(
      workspace.top,
      rows,
      cols,
      baseline.length,
      startsAt,
      labelsAt,
      weightsAt,
      list,
      listed,
      training.length,
    );
    workspace.allocate(kernel.planLeaves(maxLeaves, maxLeaves < reachable, maxDepth, histograms));
    kernel.writeTo(at.nodes, at.thresholds, at.covers, at.values, at.sets, at.gains);
    kernel.chooseUnit(rows, weights?.reduce((sum, weight) => sum + weight) ?? rows);
    kernel.planSplits(
      cols,
      at.flags,
      featureCount(options.maxFeatures, cols),
      minLeaf,
      options.l2Regularization,
    );
    kernel.seedRandom(options.seed);
    for (let label = 0; label < baseline.length; label++)
      kernel.startLogits(label, baseline[label]);
    kernel.updateProbabilities();

    this.#workspace = workspace;
    this.#data = data;
    this.#options = options;
    this.#at = at;
  }

  /** Comes before the first round. */
  *binColumns(): Routine<void> {
    const workspace = this.#workspace;
    const {
      X: { rows, cols, data },
      edges,
      categorical,
      training,
    } = this.#data;
    const values = workspace.allocate(rows * 8) / 8;
    const padded = workspace.allocate(MAX_BINS * 8) / 8;
    const { f64, u8 } = workspace;
    for (let col = 0; col < cols; col++) {
      for (let row = 0; row < rows; row++) f64[values + row] = data[row * cols + col];
      f64.fill(Number.POSITIVE_INFINITY, padded, padded + MAX_BINS).set(edges[col], padded);
      workspace.exports.binColumn(col, values * 8, padded * 8);
      let flags = categorical[col] ? CATEGORICAL : 0;
      for (let i = 0; i < training.length; i++)
        if (Number.isNaN(f64[values + training[i]])) flags |= HAS_GAPS;
      u8[this.#at.flags + col] = flags;
      yield;
    }
  }

  /** Adds a tree for each class. Of two classes, the first keeps the logit 0 and needs none. */
  *round(): Routine<Tree[]> {
    const kernel = this.#workspace.exports;
    const classCount = this.#data.baseline.length;
    const trees: Tree[] = [];
    kernel.sampleRows(this.#options.subsample);
    for (let label = classCount === 2 ? 1 : 0; label < classCount; label++) {
      kernel.begin(label);
      do yield;
      while (!kernel.grow(CELLS_BETWEEN_PAUSES));
      trees.push(this.#takeTree(label, kernel.finish(label, this.#options.learningRate)));
    }
    kernel.updateProbabilities();
    return trees;
  }

  heldOutLoss(): number {
    return this.#workspace.exports.meanLoss(this.#at.heldOut, this.#data.heldOut.length);
  }

  /** For each column, the gain of all its splits so far. */
  gains(): Float64Array {
    return this.#workspace.takeFloats(this.#at.gains, this.#data.X.cols);
  }

  #takeTree(label: number, leaves: number): Tree {
    const setWords = this.#workspace.exports.setCount() * SET_WORDS;
    const tree = takeTree(this.#workspace, this.#at, 2 * leaves - 1, leaves, setWords);
    tree.outputs.fill(label);
    for (let node = 0; node < nodeCount(tree); node++) {
      if (isLeaf(tree, node) || isCategorical(tree, node)) continue;
      // The last bin has no upper edge: that cut sends only gaps right.
      tree.thresholds[node] =
        this.#data.edges[featureOf(tree, node)][tree.thresholds[node] - 1] ?? Number.MAX_VALUE;
    }
    return tree;
  }
}
