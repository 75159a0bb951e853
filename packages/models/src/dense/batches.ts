import { Matrix, type MatrixData } from "@sepal/linalg";
import type { Routine } from "../runtime/job.js";
import { type Network, panelsFor } from "./network.js";
import { TARGET_BYTES } from "./network.wasm.js";

const CELLS_BETWEEN_PAUSES = 2 ** 20;

/** Rows for a network to learn from. A target is the index of a class, or a number. */
export interface Examples {
  readonly features: MatrixData;
  readonly targets: Float64Array;
  readonly weights?: Float64Array;
}

/** One copy of some rows in a network's workspace, from which batches are drawn. */
export class Batches {
  readonly network: Network;
  readonly #cols: number;
  // The addresses of the whole table, then of one block's row indices, values and targets.
  readonly #table: number;
  readonly #targets: number;
  readonly #weights: number;
  readonly #order: number;
  readonly #input: number;
  readonly #packedTargets: number;

  private constructor(network: Network, { features, targets, weights }: Examples) {
    const { workspace, blockRows } = network;
    this.network = network;
    this.#cols = features.cols;
    this.#table = workspace.allocate(features.data.byteLength);
    this.#targets = workspace.put(targets);
    this.#weights = weights ? workspace.put(weights) : 0;
    this.#order = workspace.allocate(4 * blockRows);
    this.#input = network.allocateValues(features.cols);
    this.#packedTargets = workspace.allocate(panelsFor(blockRows) * TARGET_BYTES);
  }

  static *of(network: Network, examples: Examples): Routine<Batches> {
    const batches = new Batches(network, examples);
    const cells = examples.features.data;
    for (let at = 0; at < cells.length; at += CELLS_BETWEEN_PAUSES) {
      const part = cells.subarray(at, at + CELLS_BETWEEN_PAUSES);
      network.workspace.f64.set(part, batches.#table / 8 + at);
      yield;
    }
    return batches;
  }

  /** The mean loss of `rows[start..end)` with an L2 penalty. Its gradient is left in the network. */
  *trainingLoss(rows: Int32Array, start: number, end: number, alpha: number): Routine<number> {
    const { network } = this;
    network.clearGradient();
    let loss = 0;
    let weight = 0;
    for (let at = start; at < end; at += network.blockRows) {
      const count = this.#packRows(rows, at, end);
      weight += this.#packTargets(count);
      loss += network.addLoss(this.#input, this.#packedTargets, panelsFor(count));
      if (network.isDuePause(count)) yield;
    }
    return network.finishLoss(loss, weight, alpha);
  }

  /** The mean loss of some rows, with no penalty, no smoothing and no gradient. */
  *plainLoss(rows: Int32Array): Routine<number> {
    const { network } = this;
    let loss = 0;
    let weight = 0;
    for (let at = 0; at < rows.length; at += network.blockRows) {
      const count = this.#packRows(rows, at, rows.length);
      weight += this.#packTargets(count);
      loss += network.loss(this.#input, this.#packedTargets, panelsFor(count), 0);
      if (network.isDuePause(count)) yield;
    }
    return loss / weight;
  }

  /** The weighted mean over some rows of a function of their outputs, in rows of `width`. */
  *meanOf(
    rows: Int32Array,
    width: number,
    valuesOf: (outputs: Matrix, rows: Int32Array) => ArrayLike<number>,
  ): Routine<number> {
    const { network } = this;
    const { workspace } = network;
    const { top } = workspace;
    const outputs = network.allocateRows(width);
    let sum = 0;
    let total = 0;
    for (let at = 0; at < rows.length; at += network.blockRows) {
      const count = this.#packRows(rows, at, rows.length);
      network.forwardToRows(this.#input, panelsFor(count), outputs, width);
      const block = new Matrix(count, width, workspace.takeFloats(outputs, count * width));
      const values = valuesOf(block, rows.subarray(at, at + count));
      for (let i = 0; i < count; i++) {
        const weight = this.#weights ? workspace.f64[this.#weights / 8 + rows[at + i]] : 1;
        sum += weight * values[i];
        total += weight;
      }
      if (network.isDuePause(count)) yield;
    }
    workspace.top = top;
    return sum / total;
  }

  /** Packs as many rows as a block takes, and returns how many that is. */
  #packRows(rows: Int32Array, start: number, end: number): number {
    const { i32, exports } = this.network.workspace;
    const count = Math.min(this.network.blockRows, end - start);
    for (let i = 0, to = this.#order / 4; i < count; i++) i32[to + i] = rows[start + i];
    exports.packRows(this.#input, this.#table, this.#cols, this.#order, count);
    return count;
  }

  /** Packs the targets of the rows that were packed last, and returns their weight. */
  #packTargets(count: number): number {
    const { packTargets } = this.network.workspace.exports;
    return packTargets(this.#packedTargets, this.#targets, this.#weights, this.#order, count);
  }
}
