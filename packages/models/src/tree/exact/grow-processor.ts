import type { Processor, Routine, Runner } from "../../runtime/job.js";
import { featureOf, isLeaf, nodeCount, type Tree, thresholdBetween } from "../format/tree.js";
import { takeTree } from "../format/tree-buffers.js";
import { configureGrower, type GrowerInput } from "./configure.js";
import { kernel } from "./grow.wasm.js";

/** About 10 ms of growing. */
const CELLS_BETWEEN_PAUSES = 4e6;

export interface GrownTree {
  readonly tree: Tree;
  /** For each column, the fall in impurity at its splits. */
  readonly gains: Float64Array;
  readonly outOfBag?: Int32Array;
}

/** A tree that is grown on ranks comes with two int32 in place of each threshold: the rows around it. */
function placeThresholds(tree: Tree, data: Float64Array, cols: number): void {
  const { thresholds } = tree;
  const neighbors = new Int32Array(thresholds.buffer, thresholds.byteOffset, 2 * thresholds.length);
  for (let node = 0; node < nodeCount(tree); node++) {
    if (isLeaf(tree, node)) continue;
    const col = featureOf(tree, node);
    const below = neighbors[2 * node];
    const above = neighbors[2 * node + 1];
    // A side of missing values only sends every value the other way.
    if (below < 0) thresholds[node] = Number.NEGATIVE_INFINITY;
    else if (above < 0) thresholds[node] = Number.MAX_VALUE;
    else thresholds[node] = thresholdBetween(data[below * cols + col], data[above * cols + col]);
  }
}

class Grower implements Runner<number, GrownTree> {
  readonly #input: GrowerInput;
  readonly #workspace = kernel.acquire();
  readonly #at: ReturnType<typeof configureGrower>;

  constructor(input: GrowerInput) {
    this.#input = input;
    this.#at = configureGrower(this.#workspace, input);
  }

  *run(seed: number): Routine<GrownTree> {
    const { values, ranks, targets, listsOutOfBag } = this.#input;
    const cols = values.length / targets.length;
    const workspace = this.#workspace;
    const at = this.#at;
    const grower = workspace.exports;
    grower.begin(seed);
    const outOfBag = listsOutOfBag
      ? workspace.takeIntegers(at.outputs, grower.listUndrawn(at.outputs))
      : undefined;
    while (!grower.grow(CELLS_BETWEEN_PAUSES)) yield;
    const tree = takeTree(workspace, at, grower.nodeCount(), grower.entryCount());
    if (ranks) placeThresholds(tree, values, cols);
    return { tree, gains: workspace.takeFloats(at.gains, cols), outOfBag };
  }

  close(): void {
    this.#workspace.release();
  }
}

/** Grows one tree for each seed. */
export const growProcessor: Processor<GrowerInput, number, GrownTree> = {
  name: "grow",
  open: (input) => new Grower(input),
};
