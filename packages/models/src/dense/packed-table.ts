import type { Routine } from "../runtime/job.js";
import { checkSquares } from "../statistics/check-squares.js";
import type { ClassificationSet } from "../tasks/classifier.js";
import { type Network, panelBytes, panelsFor } from "./network.js";
import { PANEL_ROWS, TARGET_BYTES } from "./network.wasm.js";

/** A training set in a network's workspace, packed once for the many passes over it. */
export interface PackedTable {
  readonly cols: number;
  readonly panels: number;
  /** The address of the rows' panels. */
  readonly values: number;
  readonly targets: number;
  readonly totalWeight: number;
  readonly means: Float64Array;
  /** The mean square of each column as packed, then 1 for the intercept. */
  readonly variances: Float64Array;
}

/** With an intercept the columns are centred, which frees the weights from their offsets. */
export function* packTable(
  network: Network,
  { features, labels, weights }: ClassificationSet,
  hasIntercept: boolean,
): Routine<PackedTable> {
  const { workspace, blockRows } = network;
  const { rows, cols, data } = features;
  const { exports } = workspace;
  const panels = panelsFor(rows);
  const step = panelBytes(cols);
  const block = workspace.allocate(8 * blockRows * cols);
  const labelsAt = workspace.put(new Float64Array(labels));
  const weightsAt = weights ? workspace.put(weights) : 0;
  const targets = workspace.allocate(panels * TARGET_BYTES);
  const centres = workspace.allocateZeros(8 * (cols + 1));
  const squares = workspace.allocateZeros(8 * (cols + 1));
  const values = workspace.allocate(panels * step);
  const { f64 } = workspace;

  const totalWeight = exports.packTargets(targets, labelsAt, weightsAt, 0, rows);
  for (let row = 0; row < rows; row += blockRows) {
    const count = Math.min(blockRows, rows - row);
    const panel = row / PANEL_ROWS;
    const at = values + panel * step;
    f64.set(data.subarray(row * cols, (row + count) * cols), block / 8);
    exports.packRows(at, block, cols, 0, count);
    exports.fillBiasSlots(at, cols, panelsFor(count), hasIntercept ? 1 : 0);
    exports.addColumnSums(centres, at, cols, targets + panel * TARGET_BYTES, panelsFor(count));
    if (network.isDuePause(count)) yield;
  }
  const means = new Float64Array(cols);
  for (let col = 0; col < cols; col++) {
    means[col] = f64[centres / 8 + col] / totalWeight;
    f64[centres / 8 + col] = hasIntercept ? means[col] : 0;
  }
  for (let panel = 0; panel < panels; panel += blockRows / PANEL_ROWS) {
    const count = Math.min(blockRows / PANEL_ROWS, panels - panel);
    const at = values + panel * step;
    exports.centreColumns(at, cols, targets + panel * TARGET_BYTES, count, centres, squares);
    if (network.isDuePause(count * PANEL_ROWS)) yield;
  }
  const variances = new Float64Array(cols + 1).fill(1);
  for (let col = 0; col < cols; col++) variances[col] = f64[squares / 8 + col] / totalWeight;
  checkSquares(features, variances);
  return { cols, panels, values, targets, totalWeight, means, variances };
}
