import { Matrix } from "@sepal/linalg";
import { type Network, panelsFor, TARGET_BYTES } from "../dense/network.js";
import type { Routine } from "../runtime/job.js";
import { mostProbable } from "../tasks/classification.js";
import type { ClassificationSet } from "../tasks/classifier.js";
import type { MLPOptions } from "./mlp-options.js";

const CELLS_BETWEEN_PAUSES = 2 ** 20;

/** The one copy of the training rows in a network's workspace, from which batches are drawn. */
export class Batches {
  readonly network: Network;
  readonly #data: ClassificationSet;
  readonly #options: Required<MLPOptions>;
  // The addresses of the whole table, then of one block's row indices, values and targets.
  readonly #table: number;
  readonly #labels: number;
  readonly #weights: number;
  readonly #order: number;
  readonly #input: number;
  readonly #targets: number;

  private constructor(network: Network, data: ClassificationSet, options: Required<MLPOptions>) {
    const { workspace, blockRows } = network;
    this.network = network;
    this.#data = data;
    this.#options = options;
    this.#table = workspace.allocate(data.features.data.byteLength);
    this.#labels = workspace.put(data.labels);
    this.#weights = data.weights ? workspace.put(data.weights) : 0;
    this.#order = workspace.allocate(4 * blockRows);
    this.#input = network.allocateValues(data.features.cols);
    this.#targets = workspace.allocate(panelsFor(blockRows) * TARGET_BYTES);
  }

  static *of(
    network: Network,
    data: ClassificationSet,
    options: Required<MLPOptions>,
  ): Routine<Batches> {
    const batches = new Batches(network, data, options);
    const cells = data.features.data;
    for (let at = 0; at < cells.length; at += CELLS_BETWEEN_PAUSES) {
      const part = cells.subarray(at, at + CELLS_BETWEEN_PAUSES);
      network.workspace.f64.set(part, batches.#table / 8 + at);
      yield;
    }
    return batches;
  }

  /** The penalised mean loss of `rows[start..end)`. Its gradient is left in the network. */
  *loss(rows: Int32Array, start: number, end: number): Routine<number> {
    const { network } = this;
    const { packTargets } = network.workspace.exports;
    const { alpha, targetSmoothing } = this.#options;
    network.clearGradient();
    let loss = 0;
    let weight = 0;
    for (let at = start; at < end; at += network.blockRows) {
      const count = this.#packBlock(rows, at, end);
      weight += packTargets(this.#targets, this.#labels, this.#weights, this.#order, count);
      loss += network.addLoss(this.#input, this.#targets, panelsFor(count), targetSmoothing);
      if (network.isDuePause(count)) yield;
    }
    return network.finishLoss(loss, weight, alpha);
  }

  /** The weighted share of these rows that the network gets right. */
  *accuracy(rows: Int32Array): Routine<number> {
    const { network } = this;
    const { labels, weights, classes } = this.#data;
    const logits = new Matrix(network.blockRows, classes.length);
    let right = 0;
    let total = 0;
    for (let at = 0; at < rows.length; at += network.blockRows) {
      const count = this.#packBlock(rows, at, rows.length);
      network.forward(this.#input, panelsFor(count));
      network.readOutputs(count, logits.data, 0, classes.length);
      const predicted = mostProbable(logits);
      for (let i = 0; i < count; i++) {
        const weight = weights ? weights[rows[at + i]] : 1;
        if (predicted[i] === labels[rows[at + i]]) right += weight;
        total += weight;
      }
      if (network.isDuePause(count)) yield;
    }
    return right / total;
  }

  /** Packs as many rows as a block takes, and returns how many that is. */
  #packBlock(rows: Int32Array, start: number, end: number): number {
    const { i32, exports } = this.network.workspace;
    const count = Math.min(this.network.blockRows, end - start);
    for (let i = 0, to = this.#order / 4; i < count; i++) i32[to + i] = rows[start + i];
    exports.packRows(this.#input, this.#table, this.#data.features.cols, this.#order, count);
    return count;
  }
}
