import { dot } from "@sepal/linalg";
import { type Network, panelBytes } from "../dense/network.js";
import { PANEL_ROWS, TARGET_BYTES } from "../dense/network.wasm.js";
import type { PackedTable } from "../dense/packed-table.js";
import { Preconditioner } from "../dense/preconditioner.js";
import { HessianSchedule } from "../optimise/hessian-schedule.js";
import type { Objective } from "../optimise/lbfgs.js";
import type { Routine } from "../runtime/job.js";

/** Without a factorised Hessian each digit of the decrement takes many iterations, so ask for less. */
const DIAGONAL_SLACK = 20;

/** The cross-entropy of a network without hidden layers, with an L2 penalty of strength `alpha`. */
export class LogisticObjective implements Objective {
  readonly #network: Network;
  readonly #table: PackedTable;
  readonly #alpha: number;
  readonly #tol: number;
  readonly #preconditioner: Preconditioner;
  readonly #schedule: HessianSchedule;

  constructor(
    network: Network,
    table: PackedTable,
    shares: Float64Array,
    alpha: number,
    tol: number,
  ) {
    this.#network = network;
    this.#table = table;
    this.#alpha = alpha;
    this.#tol = tol;
    this.#preconditioner = new Preconditioner(network, table, shares, alpha / table.totalWeight);
    this.#schedule = new HessianSchedule(table.panels * PANEL_ROWS, table.cols + 1, shares.length);
  }

  *evaluate(point: Float64Array, gradient: Float64Array): Routine<number> {
    const network = this.#network;
    const { cols, panels, values, targets, totalWeight } = this.#table;
    const blockPanels = network.blockRows / PANEL_ROWS;
    network.setParameters(point);
    network.clearGradient();
    let loss = 0;
    for (let panel = 0; panel < panels; panel += blockPanels) {
      const count = Math.min(blockPanels, panels - panel);
      const input = values + panel * panelBytes(cols);
      loss += network.addLoss(input, targets + panel * TARGET_BYTES, count);
      if (network.isDuePause(count * PANEL_ROWS)) yield;
    }
    loss = network.finishLoss(loss, totalWeight, this.#alpha);
    network.readGradient(gradient);
    return loss;
  }

  /** No slope may exceed `tol`, measured as if the columns were standardised. */
  isFlat(gradient: Float64Array): boolean {
    const { variances, totalWeight } = this.#table;
    const ridge = Math.min(1, this.#alpha / totalWeight);
    const bound = this.#tol ** 2;
    for (let at = 0; at < gradient.length; at++) {
      const variance = variances[at % variances.length] + ridge;
      if (!(gradient[at] ** 2 <= bound * variance)) return false;
    }
    // Correlated columns make valleys whose floors are long and gentle. Newton's decrement sees them.
    const step = gradient.slice();
    this.precondition(step);
    const slack = this.#preconditioner.isFactorised ? 1 : DIAGONAL_SLACK;
    return dot(gradient, step) <= (slack * this.#tol) ** 2;
  }

  precondition(vector: Float64Array): void {
    this.#preconditioner.apply(vector);
  }

  *adapt(losses: readonly number[], maxIter: number): Routine<boolean> {
    const iteration = losses.length - 1;
    this.#preconditioner.followLoss(losses[iteration] / losses[0]);
    const sample = this.#schedule.sampleFor(iteration, maxIter);
    if (sample) yield* this.#preconditioner.estimate(sample);
    return sample !== undefined;
  }
}
