// Single passes over a table. A JavaScript loop is slow until V8 has optimised it, which
// takes longer than the pass. A kernel is quick from its first call.
import type { MatrixData } from "@sepal/linalg";
import type { Kernel, Workspace } from "@sepal/linalg/kernel";

/** A block stays in the cache between its copying and its use. Less than one is not worth a kernel. */
const BLOCK_CELLS = 8192;
/** Vector loops may read this many cells past a block. They hold zeros, or earlier rows. */
const SLACK_CELLS = 15;

/** Copies rows into a workspace a block at a time. `visit` gets their address, count and first index. */
export function eachBlock(
  workspace: Workspace<unknown>,
  { rows, cols, data }: MatrixData,
  visit: (block: number, rows: number, start: number) => void,
  blockRows = Math.min(rows, Math.ceil(BLOCK_CELLS / cols)),
): void {
  const { top } = workspace;
  const block = workspace.allocate(8 * (blockRows * cols + SLACK_CELLS));
  const { f64 } = workspace;
  const end = block / 8 + blockRows * cols;
  f64.fill(0, end, end + SLACK_CELLS);
  for (let start = 0; start < rows; start += blockRows) {
    const count = Math.min(blockRows, rows - start);
    f64.set(data.subarray(start * cols, (start + count) * cols), block / 8);
    visit(block, count, start);
  }
  workspace.top = top;
}

let isRefused = false;

/**
 * A job's result, or undefined where the caller's own loop should do it: for few cells, and where
 * WebAssembly is not allowed, since some models predict without it.
 */
export function tryKernel<Exports, Result>(
  kernel: Kernel<Exports>,
  cells: number,
  job: (workspace: Workspace<Exports>) => Result,
): Result | undefined {
  if (cells < BLOCK_CELLS || isRefused) return undefined;
  try {
    kernel.acquire().release();
  } catch {
    isRefused = true;
    return undefined;
  }
  return kernel.run(job);
}
