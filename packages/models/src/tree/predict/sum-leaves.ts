import { Matrix } from "@sepal/linalg";
import { nodeCount, type Tree } from "../format/tree.js";
import { type Rows, rowBuffer } from "./pack-trees.js";
import { sweepFor, sweepLeaves } from "./sweep/sweep-leaves.js";
import { withPacked } from "./with-packed.js";

/**
 * The least block of rows stays in the processor's cache while every tree passes over it. A large tree
 * is itself fetched again for each block, so it gets a larger one.
 */
const BLOCK_BYTES = { least: 256 * 1024, perNode: 128, most: 4 * 2 ** 20 };
/** Blocks hold whole groups of rows. */
const BLOCK_STEP = 32;

function blockBytesFor(trees: readonly Tree[]): number {
  const { least, perNode, most } = BLOCK_BYTES;
  const nodes = trees.length > 1 ? nodeCount(trees[0]) : 0;
  return Math.min(Math.max(least, perNode * nodes), most);
}

function walkLeaves(trees: readonly Tree[], X: Rows, { cols: outputCount, data }: Matrix): void {
  withPacked(trees, X, (packed) => {
    const { workspace, roots, slotCount, withSets } = packed;
    const rowBytes = slotCount * 8;
    const sumBytes = outputCount * 8;
    const fitting =
      Math.ceil(blockBytesFor(trees) / (rowBytes + sumBytes) / BLOCK_STEP) * BLOCK_STEP;
    const blockRows = Math.min(X.rows, fitting);
    const rows = rowBuffer(packed, X, blockRows);
    const sums = workspace.allocate(blockRows * sumBytes);
    const { f64 } = workspace;
    for (let start = 0; start < X.rows; start += blockRows) {
      const count = Math.min(blockRows, X.rows - start);
      const cells = count * outputCount;
      rows.load(start, start + count);
      f64.fill(0, sums / 8, sums / 8 + cells);
      workspace.exports.addLeaves(
        roots,
        trees.length,
        withSets,
        rows.address,
        count,
        rowBytes,
        sums,
        sumBytes,
      );
      data.set(f64.subarray(sums / 8, sums / 8 + cells), start * outputCount);
    }
  });
}

/** For each row, the sum over the trees of the leaf that it reaches, divided by `divisor`. */
export function sumLeaves(
  trees: readonly Tree[],
  X: Rows,
  outputCount: number,
  divisor = 1,
): Matrix {
  const result = new Matrix(X.rows, outputCount);
  const { data } = result;
  const plan = sweepFor(trees, X.rows);
  if (plan) sweepLeaves(plan, X, result);
  else walkLeaves(trees, X, result);
  if (divisor !== 1) for (let cell = 0; cell < data.length; cell++) data[cell] /= divisor;
  return result;
}
