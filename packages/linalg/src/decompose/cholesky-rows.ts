// Symmetric positive definite systems. A matrix is `size` rows of `size`, from index `start`.

/** What is left of a pivot below this share of its diagonal cell is rounding error. */
const LEAST_PIVOT = 1e-14;

/**
 * Overwrites the next row of the lower triangle with that of L, where the matrix is L Lᵀ. The
 * diagonal holds the inverses of L's.
 */
export function choleskyRow(cells: Float64Array, start: number, size: number, i: number): void {
  const row = start + i * size;
  let pivot = cells[row + i];
  for (let j = 0, other = start; j < i; j++, other += size) {
    let sum = cells[row + j];
    for (let k = 0; k < j; k++) sum -= cells[row + k] * cells[other + k];
    cells[row + j] = sum * cells[other + j];
    pivot -= cells[row + j] * cells[row + j];
  }
  cells[row + i] = 1 / Math.sqrt(Math.max(pivot, LEAST_PIVOT * cells[row + i]));
}

/** Solves a factorised system in place, for the right side that starts at `x[at]`. */
export function choleskySubstitute(
  cells: Float64Array,
  start: number,
  size: number,
  x: Float64Array,
  at: number,
): void {
  let row = start;
  for (let i = 0; i < size; i++, row += size) {
    let sum = x[at + i];
    for (let k = 0; k < i; k++) sum -= cells[row + k] * x[at + k];
    x[at + i] = sum * cells[row + i];
  }
  for (let i = size - 1; i >= 0; i--) {
    row -= size;
    const solved = x[at + i] * cells[row + i];
    x[at + i] = solved;
    for (let k = 0; k < i; k++) x[at + k] -= cells[row + k] * solved;
  }
}
