// Ridge regression on sparse rows, by dual coordinate descent.

/** The penalty. Rows have length 1, so one value suits most texts. */
const PENALTY: f64 = 2;

/** For each row, the addresses of its terms' indices and of their weights, and how many it has. */
export const ROW_FIELDS: i32 = 3;

function coefficientAt(coefficients: usize, index: usize): usize {
  return coefficients + 8 * load<i32>(index);
}

/** Two sums take turns, so that neither waits for the other. */
function scoreOf(indices: usize, values: usize, end: usize, coefficients: usize): f64 {
  let even: f64 = 0;
  let odd: f64 = 0;
  for (; indices + 4 < end; indices += 8, values += 16) {
    even += load<f64>(values) * load<f64>(coefficientAt(coefficients, indices));
    odd += load<f64>(values, 8) * load<f64>(coefficientAt(coefficients, indices + 4));
  }
  if (indices < end) even += load<f64>(values) * load<f64>(coefficientAt(coefficients, indices));
  return even + odd;
}

/** Moves the dual of each of `count` rows to its best value, in the given order. */
export function descend(
  order: usize,
  count: i32,
  rows: usize,
  targets: usize,
  weights: usize,
  duals: usize,
  coefficients: usize,
): void {
  for (; count > 0; count--, order += 4) {
    const row = load<i32>(order);
    const fields = rows + 4 * ROW_FIELDS * row;
    let indices = load<usize>(fields);
    let values = load<usize>(fields, 4);
    const end = indices + 4 * load<i32>(fields, 8);
    const score = inline.always(scoreOf(indices, values, end, coefficients));
    const weight = load<f64>(weights + 8 * row);
    const dual = load<f64>(duals + 8 * row);
    const pull = weight * (load<f64>(targets + 8 * row) - score) - PENALTY * dual;
    const step = pull / (weight + PENALTY);
    store<f64>(duals + 8 * row, dual + step);
    for (; indices < end; indices += 4, values += 8) {
      const at = coefficientAt(coefficients, indices);
      store<f64>(at, load<f64>(at) + step * load<f64>(values));
    }
  }
}
