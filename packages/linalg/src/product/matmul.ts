import { SepalError } from "../error.js";
import { Matrix, type MatrixData } from "../matrix.js";
import { kernel, LANES } from "./matmul.wasm.js";

export interface MatmulOptions {
  /**
   * Multiplies by the transpose of the left matrix, without forming it.
   * @default false
   */
  readonly transposeLeft?: boolean;
  /**
   * Multiplies by the transpose of the right matrix, without forming it.
   * @default false
   */
  readonly transposeRight?: boolean;
}

// The kernel sees one block at a time, so its memory is bounded and the right block stays in cache.
const BLOCK_ROWS = 512;
const BLOCK_DEPTH = 256;
const BLOCK_COLS = 256;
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

/** Copies a block of a matrix, or of its transpose, and keeps the order in which it is stored. */
function copyBlock(
  { cols, data }: MatrixData,
  transposed: boolean,
  row: number,
  height: number,
  col: number,
  width: number,
  target: Float64Array,
  to: number,
): void {
  if (transposed) copyRuns(data, col * cols + row, cols, target, to, height, width, height);
  else copyRuns(data, row * cols + col, cols, target, to, width, height, width);
}

function mirrorLowerTriangle({ rows: size, data }: Matrix): void {
  for (let row = 1; row < size; row++) {
    for (let col = 0; col < row; col++) data[col * size + row] = data[row * size + col];
  }
}

function padded(cols: number): number {
  return Math.ceil(cols / LANES) * LANES;
}

/** The matrix product. Each cell is bit for bit what the textbook's loop gives. */
export function matmul(
  a: MatrixData,
  b: MatrixData,
  { transposeLeft = false, transposeRight = false }: MatmulOptions = {},
): Matrix {
  const rows = transposeLeft ? a.cols : a.rows;
  const depth = transposeLeft ? a.rows : a.cols;
  const rightDepth = transposeRight ? b.cols : b.rows;
  const cols = transposeRight ? b.rows : b.cols;
  if (depth !== rightDepth) {
    const after = transposeLeft || transposeRight ? " (after transposing)" : "";
    throw new SepalError(
      "shape-mismatch",
      `Cannot multiply ${rows}x${depth} by ${rightDepth}x${cols}${after}: the left needs as many columns as the right has rows.`,
    );
  }
  const product = new Matrix(rows, cols);
  if (depth === 0) return product;
  // A matrix times its own transpose is symmetric, so half of it is enough.
  const isSymmetric = a === b && transposeLeft !== transposeRight;

  return kernel.run((workspace) => {
    const maxRows = Math.min(rows, BLOCK_ROWS);
    const maxDepth = Math.min(depth, BLOCK_DEPTH);
    const maxCols = padded(Math.min(cols, BLOCK_COLS));
    const left = workspace.allocate(8 * maxRows * maxDepth);
    const right = workspace.allocate(8 * maxDepth * maxCols);
    const packed = workspace.allocate(8 * maxDepth * maxCols);
    const out = workspace.allocate(8 * maxRows * maxCols);
    const { f64, exports } = workspace;
    for (let row = 0; row < rows; row += BLOCK_ROWS) {
      const height = Math.min(BLOCK_ROWS, rows - row);
      for (let col = 0; col < cols; col += BLOCK_COLS) {
        const width = Math.min(BLOCK_COLS, cols - col);
        for (let done = 0; done < depth; done += BLOCK_DEPTH) {
          const part = Math.min(BLOCK_DEPTH, depth - done);
          copyBlock(a, transposeLeft, row, height, done, part, f64, left / 8);
          copyBlock(b, transposeRight, done, part, col, width, f64, right / 8);
          exports.multiplyBlock(
            left,
            transposeLeft,
            right,
            transposeRight,
            height,
            part,
            width,
            isSymmetric ? row - col + 1 : width,
            packed,
            out,
            done > 0,
          );
        }
        copyRuns(f64, out / 8, padded(width), product.data, row * cols + col, cols, height, width);
      }
    }
    if (isSymmetric) mirrorLowerTriangle(product);
    return product;
  });
}
