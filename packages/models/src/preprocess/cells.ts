// Passes over all cells of a table, for the steps that treat each cell on its own.
import type { MatrixData } from "@sepal/linalg";
import { eachBlock, tryKernel } from "../data/passes/blocks.js";
import { reserveFloats } from "../data/slab.js";
import { kernel, type Workspace } from "./cells.wasm.js";
import { rescale } from "./rescale.js";

/** A new table, of what `change` makes of each block of rows in place. */
function mapBlocks(
  workspace: Workspace,
  table: MatrixData,
  change: (block: number, rows: number) => void,
): Float64Array {
  const { cols, data } = table;
  const values = new Float64Array(data.length);
  eachBlock(workspace, table, (block, rows, start) => {
    change(block, rows);
    values.set(workspace.f64.subarray(block / 8, block / 8 + rows * cols), start * cols);
  });
  return values;
}

export function signedLogs(table: MatrixData): Float64Array {
  return kernel.run((workspace) =>
    mapBlocks(workspace, table, (block, rows) =>
      workspace.exports.signedLogs(block, rows * table.cols),
    ),
  );
}

/** `rescale`, with the same bits, and quicker for many rows. */
export const rescaleTable = (
  table: MatrixData,
  centres: Float64Array,
  scales: Float64Array,
  offset = 0,
  fills?: Float64Array,
): Float64Array =>
  tryKernel(kernel, table.data.length, (workspace) => {
    const [centresAt, scalesAt, fillsAt] = [
      centres,
      scales,
      fills ?? scales.map(() => Number.NaN),
    ].map((values) => workspace.put(values));
    return mapBlocks(workspace, table, (block, rows) =>
      workspace.exports.rescaleRows(block, rows, table.cols, centresAt, scalesAt, offset, fillsAt),
    );
  }) ?? rescale(table, centres, scales, offset, fills, reserveFloats(table.data.length));

/** Each column's smallest and largest value. Where it has none, the first is above the second. */
export function rangesOf(table: MatrixData): { min: Float64Array; max: Float64Array } {
  const { cols } = table;
  return kernel.run((workspace) => {
    const [min, max] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY].map((start) =>
      workspace.put(new Float64Array(cols + 1).fill(start)),
    );
    eachBlock(workspace, table, (block, rows) =>
      workspace.exports.widenRanges(block, rows, cols, min, max),
    );
    return { min: workspace.takeFloats(min, cols), max: workspace.takeFloats(max, cols) };
  });
}
