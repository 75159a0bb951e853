import { Matrix } from "@sepal/linalg";
import { nodeCount, type Tree } from "../format/tree.js";
import { type Rows, rowBuffer } from "./pack-trees.js";
import { BLOCK_ROWS } from "./predict.wasm.js";
import { sweepFor } from "./sweep/sweep-for.js";
import { withPacked } from "./with-packed.js";

/**
 * The least block of rows stays in the processor's cache while every tree passes over it. A large tree
 * is itself fetched again for each block, so it gets a larger one.
 */
const BLOCK_BYTES = { least: 256 * 1024, perNode: 128, most: 4 * 2 ** 20 };
/** Blocks hold whole groups of rows. */
const BLOCK_STEP = 32;

function rowsToWalk(trees: readonly Tree[], rowBytes: number): number {
  const { least, perNode, most } = BLOCK_BYTES;
  const nodes = trees.length > 1 ? nodeCount(trees[0]) : 0;
  const bytes = Math.min(Math.max(least, perNode * nodes), most);
  return Math.ceil(bytes / rowBytes / BLOCK_STEP) * BLOCK_STEP;
}

/**
 * For each row, the sum over the trees of the leaf that it reaches, divided by `divisor`, plus
 * `baseline`. A sweep and a walk give the same bits.
 */
export function sumLeaves(
  trees: readonly Tree[],
  X: Rows,
  outputCount: number,
  divisor = 1,
  baseline?: Float64Array,
): Matrix {
  const result = new Matrix(X.rows, outputCount);
  withPacked(trees, X, (packed) => {
    const sweep = sweepFor(packed, X.rows);
    const { workspace, roots, slots, slotCount, withSets } = packed;
    const rowBytes = slotCount * 8;
    const sumBytes = outputCount * 8;
    const blockRows = sweep ? BLOCK_ROWS : Math.min(X.rows, rowsToWalk(trees, rowBytes + sumBytes));
    const rows = rowBuffer(packed, X, blockRows);
    const sums = workspace.allocate(blockRows * sumBytes);
    const finished = sweep ? workspace.allocate(blockRows * sumBytes) : sums;
    const planes = sweep ? workspace.reserve(sweep.planeCount, BLOCK_ROWS) : 0;
    const added = baseline ? workspace.put(baseline) : workspace.allocateZeros(sumBytes);
    const { exports, f64 } = workspace;
    for (let start = 0; start < X.rows; start += blockRows) {
      const count = Math.min(blockRows, X.rows - start);
      rows.load(start, start + count);
      f64.fill(0, sums / 8, sums / 8 + blockRows * outputCount);
      if (sweep) {
        // A short block is filled up by whatever was there, whose sums are not read.
        exports.fillPlanes(slots, slotCount, rows.address, planes);
        exports.sweepTrees(sweep.plan, trees.length, planes, sums);
        exports.finishSums(sums, count, 8, outputCount, BLOCK_ROWS * 8, divisor, added, finished);
      } else {
        exports.walkTrees(
          roots,
          trees.length,
          withSets,
          rows.address,
          count,
          rowBytes,
          sums,
          sumBytes,
        );
        exports.finishSums(sums, count, sumBytes, outputCount, 8, divisor, added, finished);
      }
      result.data.set(
        f64.subarray(finished / 8, finished / 8 + count * outputCount),
        start * outputCount,
      );
    }
  });
  return result;
}
