import { Matrix, type MatrixData } from "@sepal/linalg";
import { runSync } from "../runtime/drivers.js";
import type { Routine } from "../runtime/job.js";
import { kernel, LANES, type Workspace } from "./table.wasm.js";

/** The side of a tile. Two of them multiply in a few milliseconds. */
const TILE = 256;

/** Products with a table X, whose columns are centred and whose rows are scaled. */
export interface TableProducts {
  /** The lower triangle of Xᵀ X or, `byRows`, of X Xᵀ. Cells above it mean nothing. */
  crossProducts(byRows: boolean): Routine<Matrix>;
  /** weights · X or, unless `byRows`, weights · Xᵀ: a sum of rows, or of columns, for each row. */
  combine(weights: Matrix, byRows: boolean): Routine<Matrix>;
}

/** One side of a product. It is read as lines: its rows, or else its columns. */
interface Operand {
  readonly matrix: MatrixData;
  readonly byRows: boolean;
  readonly centres?: Float64Array;
  readonly scales?: Float64Array;
}

function lineCount({ matrix, byRows }: Operand): number {
  return byRows ? matrix.rows : matrix.cols;
}

/** Room for one tile of an operand, and a function that puts there the tile at a line and a depth. */
function tilesOf(
  workspace: Workspace,
  { matrix: { rows, cols, data }, byRows, centres, scales }: Operand,
): { address: number; load: (line: number, depth: number) => void } {
  const address = workspace.allocate(8 * Math.min(TILE, rows) * Math.min(TILE, cols));
  const [centresAt, scalesAt] = [centres, scales].map((values) =>
    values ? workspace.put(values) : 0,
  );
  const load = (line: number, depth: number): void => {
    const [row, col] = byRows ? [line, depth] : [depth, line];
    const [height, width] = [Math.min(TILE, rows - row), Math.min(TILE, cols - col)];
    const run = width === cols ? height * width : width;
    for (let at = 0, from = row * cols + col; at < height * width; at += run, from += cols) {
      workspace.f64.set(data.subarray(from, from + run), address / 8 + at);
    }
    if (!centres) return;
    workspace.exports.centreTile(
      address,
      height,
      width,
      centresAt + 8 * col,
      scales ? scalesAt + 8 * row : 0,
    );
  };
  return { address, load };
}

/** The dot product of each line of `left` with each of `right`. Of a table with itself, the lower half. */
function* dotProducts(left: Operand, right: Operand): Routine<Matrix> {
  const products = new Matrix(lineCount(left), lineCount(right));
  const { rows, cols, data } = products;
  const length = left.byRows ? left.matrix.cols : left.matrix.rows;
  const workspace = kernel.acquire();
  try {
    const [a, b] = [tilesOf(workspace, left), tilesOf(workspace, right)];
    const [packed, out] = [0, 0].map(() => workspace.allocate(8 * TILE * TILE));
    const { f64, exports } = workspace;
    for (let done = 0; done < length; done += TILE) {
      const depth = Math.min(TILE, length - done);
      for (let i = 0; i < rows; i += TILE) {
        const height = Math.min(TILE, rows - i);
        a.load(i, done);
        for (let j = 0; j < (left === right ? i + 1 : cols); j += TILE) {
          const width = Math.min(TILE, cols - j);
          const isDiagonal = left === right && i === j;
          if (!isDiagonal) b.load(j, done);
          if (rows === 1 && !left.centres) {
            const shape = right.byRows ? ([width, depth] as const) : ([depth, width] as const);
            exports.combineTile(b.address, ...shape, a.address, !right.byRows, out);
          } else {
            const [other, reach] = isDiagonal ? [a, 1] : [b, width];
            exports.multiplyBlock(
              a.address,
              !left.byRows,
              other.address,
              right.byRows,
              height,
              depth,
              width,
              reach,
              packed,
              out,
              false,
            );
          }
          const step = Math.ceil(width / LANES) * LANES;
          const tile = f64.subarray(out / 8, out / 8 + height * step);
          addTile(data, i * cols + j, cols, tile, step, width, isDiagonal, done === 0);
          yield;
        }
      }
    }
    return products;
  } finally {
    workspace.release();
  }
}

/**
 * Adds a tile from the kernel, whose rows are `step` apart, or its lower triangle. The first is
 * written without a look at the zeros, since reading fresh memory makes the system map it twice.
 */
function addTile(
  target: Float64Array,
  to: number,
  down: number,
  tile: Float64Array,
  step: number,
  width: number,
  isTriangle: boolean,
  isFirst: boolean,
): void {
  for (let i = 0, from = 0; from < tile.length; i++, to += down, from += step) {
    const end = isTriangle ? i + 1 : width;
    if (isFirst) for (let j = 0; j < end; j++) target[to + j] = tile[from + j];
    else for (let j = 0; j < end; j++) target[to + j] += tile[from + j];
  }
}

/** A table less its column means. It is centred a tile at a time, and never whole. */
export class CentredTable implements TableProducts {
  readonly #table: Omit<Operand, "byRows">;

  /** `scales` multiply its rows. */
  constructor(matrix: MatrixData, centres: Float64Array, scales?: Float64Array) {
    this.#table = { matrix, centres, scales };
  }

  crossProducts(byRows: boolean): Routine<Matrix> {
    const lines = { ...this.#table, byRows };
    return dotProducts(lines, lines);
  }

  combine(weights: Matrix, byRows: boolean): Routine<Matrix> {
    return dotProducts({ matrix: weights, byRows: true }, { ...this.#table, byRows: !byRows });
  }

  /** X · directionsᵀ. */
  project(directions: Matrix): Matrix {
    return runSync(
      dotProducts({ ...this.#table, byRows: true }, { matrix: directions, byRows: true }),
    );
  }
}
