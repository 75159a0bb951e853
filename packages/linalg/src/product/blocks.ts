// Products a block at a time, so that the kernel's memory is bounded and a caller may pause.

import { SepalError } from "../error.js";
import { Matrix, type MatrixData } from "../matrix.js";
import type { Steps } from "../steps.js";
import { kernel, LANES, type Workspace } from "./matmul.wasm.js";

/** One side of a product. It is centred and scaled a block at a time, and never whole. */
export interface Factor {
  readonly matrix: MatrixData;
  readonly transposed?: boolean;
  /** What is taken from each column of `matrix`. */
  readonly centres?: Float64Array;
  /** With `centres`, what each row of `matrix` is then multiplied by. */
  readonly scales?: Float64Array;
}

/** A block of the right side stays in the second cache while the left passes by. */
const BLOCK_SIDE = 256;
const BLOCK_DEPTH = 128;
/** Below this many values, a loop is quicker than making a view to copy from. */
const SHORT_RUN = 32;

/** Copies `runs` runs of `length` values, whose starts lie the given steps apart. */
function copyRuns(
  source: Float64Array,
  from: number,
  sourceStep: number,
  target: Float64Array,
  to: number,
  targetStep: number,
  runs: number,
  length: number,
): void {
  const joined = sourceStep === length && targetStep === length;
  const size = joined ? runs * length : length;
  for (let left = joined ? 1 : runs; left > 0; left--, from += sourceStep, to += targetStep) {
    if (size >= SHORT_RUN) target.set(source.subarray(from, from + size), to);
    else for (let i = 0; i < size; i++) target[to + i] = source[from + i];
  }
}

/** Room for one block of a factor, and a function that copies a block there in its stored order. */
function blocksOf(
  workspace: Workspace,
  { matrix: { cols, data }, transposed, centres, scales }: Factor,
): { address: number; load: (row: number, height: number, col: number, width: number) => void } {
  const address = workspace.allocate(8 * Math.min(data.length, BLOCK_SIDE * BLOCK_DEPTH));
  const [centresAt, scalesAt] = [centres, scales].map((values) =>
    values ? workspace.put(values) : 0,
  );
  const load = (row: number, height: number, col: number, width: number): void => {
    copyRuns(data, row * cols + col, cols, workspace.f64, address / 8, width, height, width);
    if (!centres) return;
    const rowScales = scalesAt && scalesAt + 8 * row;
    workspace.exports.centreBlock(address, height, width, centresAt + 8 * col, rowScales);
  };
  return {
    address,
    load: transposed ? (row, height, col, width) => load(col, width, row, height) : load,
  };
}

function shapeOf({ matrix: { rows, cols }, transposed }: Factor): [rows: number, cols: number] {
  return transposed ? [cols, rows] : [rows, cols];
}

function padded(cols: number): number {
  return Math.ceil(cols / LANES) * LANES;
}

/**
 * The product of two factors. Without a second, it is the lower triangle of the first times its
 * own transpose, and the cells above it mean nothing.
 */
export function* productSteps(left: Factor, other?: Factor): Steps<Matrix> {
  const right = other ?? { ...left, transposed: !left.transposed };
  const [[rows, depth], [rightDepth, cols]] = [shapeOf(left), shapeOf(right)];
  if (depth !== rightDepth) {
    const after = left.transposed || right.transposed ? " (after transposing)" : "";
    throw new SepalError(
      "shape-mismatch",
      `Cannot multiply ${rows}x${depth} by ${rightDepth}x${cols}${after}: the left needs as many columns as the right has rows.`,
    );
  }
  const product = new Matrix(rows, cols);
  const workspace = kernel.acquire();
  try {
    const [a, b] = [blocksOf(workspace, left), blocksOf(workspace, right)];
    const maxCols = padded(Math.min(cols, BLOCK_SIDE));
    const packed = workspace.allocate(8 * Math.min(depth, BLOCK_DEPTH) * maxCols);
    const out = workspace.allocate(8 * Math.min(rows, BLOCK_SIDE) * maxCols);
    const { f64, exports } = workspace;
    for (let row = 0; row < rows; row += BLOCK_SIDE) {
      const height = Math.min(BLOCK_SIDE, rows - row);
      for (let col = 0; col < (other ? cols : row + 1); col += BLOCK_SIDE) {
        const width = Math.min(BLOCK_SIDE, cols - col);
        const isDiagonal = !other && row === col;
        f64.fill(0, out / 8, out / 8 + height * padded(width));
        for (let done = 0; done < depth; done += BLOCK_DEPTH) {
          const part = Math.min(BLOCK_DEPTH, depth - done);
          a.load(row, height, done, part);
          if (!isDiagonal) b.load(done, part, col, width);
          exports.multiplyBlock(
            a.address,
            Boolean(left.transposed),
            (isDiagonal ? a : b).address,
            Boolean(right.transposed),
            height,
            part,
            width,
            isDiagonal ? 1 : width,
            packed,
            out,
          );
          yield;
        }
        copyRuns(f64, out / 8, padded(width), product.data, row * cols + col, cols, height, width);
      }
    }
    return product;
  } finally {
    workspace.release();
  }
}
