// The two stages of the symmetric eigenproblem (Golub and Van Loan, Matrix Computations, 8.3).
// Each keeps its transformations, so that they are applied later to the wanted vectors only.
import type { Workspace } from "../kernels/workspace.js";
import type { Steps } from "../steps.js";
import type { Exports } from "./vectors.wasm.js";

/** In a matrix whose largest cell is 1, this is 0, and its square does not yet underflow. */
const NEGLIGIBLE = 1e-100;

interface Tridiagonal {
  readonly diagonal: Float64Array;
  /** The cell that joins each row to the next. */
  readonly beside: Float64Array;
}

/** Rotations of rows i and i + 1, for i falling from `last`. */
export interface Sweep {
  readonly last: number;
  /** The cosine and the sine of each, in turn. */
  readonly angles: Float64Array;
}

/**
 * Householder's reduction of the lower triangle at the address `matrix`, from the last row up. It
 * leaves in each row, before the diagonal, the vector v of the reflection I - v vᵀ that cleared it.
 */
export function* tridiagonalise(
  workspace: Workspace<Exports>,
  matrix: number,
  size: number,
): Steps<Tridiagonal> {
  const w = workspace.allocate(8 * size);
  const { f64 } = workspace;
  const { addScaled, dot } = workspace.exports;
  const diagonal = new Float64Array(size);
  const beside = new Float64Array(size);
  for (let row = size - 1; row >= 0; row--) {
    const v = matrix + 8 * row * size;
    diagonal[row] = f64[v / 8 + row];
    const norm = Math.sqrt(dot(v, v, row));
    if (norm < NEGLIGIBLE) {
      f64.fill(0, v / 8, v / 8 + row);
      continue;
    }
    const last = v / 8 + row - 1;
    beside[row - 1] = f64[last] > 0 ? -norm : norm;
    const scale = 1 / Math.sqrt(norm * (norm + Math.abs(f64[last])));
    f64[last] -= beside[row - 1];
    for (let at = v / 8; at <= last; at++) f64[at] *= scale;

    // With w = A v - (vᵀ A v / 2) v, the reflected matrix is A - v wᵀ - w vᵀ.
    for (let i = 0, line = matrix; i < row; i++, line += 8 * size) {
      f64[w / 8 + i] = dot(line, v, i + 1);
      addScaled(w, f64[v / 8 + i], line, i);
    }
    addScaled(w, -dot(v, w, row) / 2, v, row);
    for (let i = 0, line = matrix; i < row; i++, line += 8 * size) {
      addScaled(line, -f64[v / 8 + i], w, i + 1);
      addScaled(line, -f64[w / 8 + i], v, i + 1);
    }
    yield;
  }
  return { diagonal, beside };
}

/** One QL step with Wilkinson's shift, on the rows from `first` to `end`, which are all joined. */
function sweep({ diagonal: d, beside: e }: Tridiagonal, first: number, end: number): Sweep {
  const angles = new Float64Array(2 * (end - first));
  const ratio = (d[first + 1] - d[first]) / (2 * e[first]);
  const shift = d[first] - e[first] / (ratio + (ratio < 0 ? -1 : 1) * Math.hypot(ratio, 1));
  let [cos, sin, lead, moved] = [1, 1, d[end] - shift, 0];
  for (let i = end - 1, at = 0; i >= first; i--) {
    const bulge = sin * e[i];
    const joint = cos * e[i];
    const length = Math.hypot(bulge, lead);
    if (i + 1 < end) e[i + 1] = length;
    cos = length > 0 ? lead / length : 1;
    sin = length > 0 ? bulge / length : 0;
    const below = d[i + 1] - moved;
    const turn = (d[i] - below) * sin + 2 * cos * joint;
    moved = sin * turn;
    d[i + 1] = below + moved;
    lead = cos * turn - joint;
    angles[at++] = cos;
    angles[at++] = sin;
  }
  d[first] -= moved;
  e[first] = lead;
  return { last: end - 1, angles };
}

/** The implicit QL algorithm, which leaves the eigenvalues on the diagonal. */
export function* diagonalise(matrix: Tridiagonal): Steps<Sweep[]> {
  const { diagonal, beside } = matrix;
  const isJoined = (i: number): boolean =>
    Math.abs(beside[i]) >
    NEGLIGIBLE + Number.EPSILON * (Math.abs(diagonal[i]) + Math.abs(diagonal[i + 1]));
  const sweeps: Sweep[] = [];
  for (let first = 0; first < diagonal.length; ) {
    let end = first;
    while (end + 1 < diagonal.length && isJoined(end)) end++;
    beside[end] = 0;
    if (end === first) first++;
    else sweeps.push(sweep(matrix, first, end));
    yield;
  }
  return sweeps;
}
