import { type Cholesky, choleskySolve, choleskySteps } from "@sepal/linalg";
import { flawsOf } from "#passes";
import type { HessianSample } from "../optimise/hessian-schedule.js";
import type { Routine } from "../runtime/job.js";
import { type Network, panelBytes } from "./network.js";
import { PANEL_ROWS, TARGET_BYTES } from "./network.wasm.js";
import type { PackedTable } from "./packed-table.js";

/** Rows are sampled in runs of panels, spread evenly over the table. */
const RUN_PANELS = 8;
/** Keeps the estimate positive along redundant columns, and where probabilities have saturated. */
const LEAST_CURVATURE = 1e-10;
/** What is left of a pivot below this share of its diagonal cell is rounding error. */
const LEAST_PIVOT = 1e-14;
/** A sample may miss a rare column's values, so its curvature is held to this share of the norm. */
const SAMPLED_FLOOR = 0.1;

/**
 * An estimate of the logistic loss's Hessian. It starts as a diagonal, which makes L-BFGS
 * indifferent to the columns' scales. As Cholesky factors, it does the same for their correlations.
 */
export class Preconditioner {
  readonly #network: Network;
  readonly #table: PackedTable;
  /** The outputs' probabilities at the start. */
  readonly #shares: Float64Array;
  /** The curvature that the penalty gives to each weight. */
  readonly #ridge: number;
  /** The address of the blocks being summed, which are the last thing in the workspace. */
  readonly #blocks: number;
  readonly #scratch: number;
  /** How many parameters a block covers. */
  #side = 0;
  /** One for each block, and none while the estimate is a diagonal. */
  #factors: Cholesky[] = [];
  #lossLeft = 1;

  constructor(network: Network, table: PackedTable, shares: Float64Array, ridge: number) {
    this.#network = network;
    this.#table = table;
    this.#shares = shares;
    this.#ridge = ridge;
    this.#scratch = network.workspace.allocate(RUN_PANELS * panelBytes(table.cols));
    this.#blocks = network.workspace.top;
  }

  get isFactorised(): boolean {
    return this.#factors.length > 0;
  }

  /** Takes the share of the first loss that is left. The curvature falls about as fast. */
  followLoss(share: number): void {
    this.#lossLeft = Math.max(share, LEAST_CURVATURE);
  }

  /** Multiplies a vector of parameters by the estimate's inverse, in place. */
  apply(vector: Float64Array): void {
    const side = this.#side;
    if (!this.isFactorised) this.#applyDiagonal(vector);
    for (const [block, factor] of this.#factors.entries()) {
      choleskySolve(factor, vector.subarray(block * side, (block + 1) * side));
    }
    // A softmax ignores what all classes share, and at the optimum they share nothing.
    const outputs = this.#shares.length;
    const width = this.#table.cols + 1;
    for (let col = 0; col < width && outputs > 1; col++) {
      let sum = 0;
      for (let at = col; at < vector.length; at += width) sum += vector[at];
      for (let at = col; at < vector.length; at += width) vector[at] -= sum / outputs;
    }
  }

  /** Estimates afresh, at the network's parameters. */
  *estimate({ rows, group }: HessianSample): Routine<void> {
    const { workspace, size } = this.#network;
    const side = group * (this.#table.cols + 1);
    this.#side = side;
    workspace.top = this.#blocks;
    const first = workspace.allocateZeros(8 * size * side) / 8;
    const share = yield* this.#addSample(rows, group);
    this.#regularise(share);
    this.#factors = [];
    // An extreme penalty or weight can overflow, and then the diagonal has to do.
    if (flawsOf(workspace.f64.subarray(first, first + size * side))) return;
    for (let at = first; at < first + size * side; at += side * side) {
      const data = workspace.f64.subarray(at, at + side * side);
      const floors = new Float64Array(side).map((_, i) => LEAST_PIVOT * data[i * (side + 1)]);
      this.#factors.push(yield* choleskySteps({ rows: side, cols: side, data }, floors));
    }
  }

  #applyDiagonal(vector: Float64Array): void {
    const { cols, variances } = this.#table;
    let at = 0;
    for (const share of this.#shares) {
      const curvature = share * (1 - share) * this.#lossLeft;
      for (let col = 0; col < cols; col++) {
        vector[at++] /= curvature * variances[col] + this.#ridge || 1;
      }
      vector[at++] /= curvature;
    }
  }

  /** Sums the Hessians of about this many rows, and returns the share of the table that they are. */
  *#addSample(rows: number, group: number): Routine<number> {
    const network = this.#network;
    const { cols, panels, values, targets } = this.#table;
    const run = Math.min(RUN_PANELS, network.blockRows / PANEL_ROWS);
    const stride = Math.floor((run * panels * PANEL_ROWS) / rows);
    let sampled = 0;
    for (let panel = 0; panel < panels; panel += stride) {
      const count = Math.min(run, panels - panel);
      const input = values + panel * panelBytes(cols);
      const target = targets + panel * TARGET_BYTES;
      network.addLoss(input, target, count);
      network.workspace.exports.addHessians(
        this.#blocks,
        group,
        input,
        cols,
        network.outputs,
        this.#shares.length,
        target,
        count,
        this.#scratch,
      );
      sampled += count;
      if (network.isDuePause(count * PANEL_ROWS * this.#side)) yield;
    }
    return sampled / panels;
  }

  /** Turns the sample's sums into means, adds the penalty, and keeps the diagonal above 0. */
  #regularise(sampledShare: number): void {
    const { workspace, size } = this.#network;
    const { f64 } = workspace;
    const { cols, totalWeight, variances } = this.#table;
    const side = this.#side;
    const first = this.#blocks / 8;
    const diagonal = (parameter: number): number => first + parameter * side + (parameter % side);
    const scale = 1 / (sampledShare * totalWeight);
    for (let at = first; at < first + size * side; at++) f64[at] *= scale;
    for (let start = 0; start < size; start += cols + 1) {
      // The intercept's cell is the rows' mean curvature.
      const floor = sampledShare < 1 ? SAMPLED_FLOOR * f64[diagonal(start + cols)] : 0;
      for (let col = 0; col <= cols; col++) {
        const at = diagonal(start + col);
        const added = LEAST_CURVATURE * variances[col] + (col < cols ? this.#ridge : 0);
        f64[at] = Math.max(f64[at], floor * variances[col]) + added || 1;
      }
    }
  }
}
