// What every fit asks of a whole table, for a block of its rows.

/** Room from the start. Once any memory grows, V8 checks every typed array, and plain loops slow down. */
export const FREE_MEMORY: usize = memory.data(2 << 20, 64);

export const HAS_MISSING: i32 = 1;
export const HAS_INFINITY: i32 = 2;

function sumOfEight(values: usize): v128 {
  const low = f64x2.add(v128.load(values), v128.load(values, 16));
  return f64x2.add(low, f64x2.add(v128.load(values, 32), v128.load(values, 48)));
}

/** Which of those the values have. It reads up to 15 more than `count`. */
export function findFlaws(values: usize, count: i32): i32 {
  const end = values + count * 8;
  let sum = f64x2.splat(0);
  for (let at = values; at < end; at += 128) {
    sum = f64x2.add(
      sum,
      f64x2.add(inline.always(sumOfEight(at)), inline.always(sumOfEight(at + 64))),
    );
  }
  // A finite sum clears them all.
  if (!v128.any_true(f64x2.sub(sum, sum))) return 0;
  let missing = i64x2.splat(0);
  let largest = missing;
  for (; values < end; values += 16) {
    const pair = v128.load(values);
    missing = v128.or(missing, f64x2.ne(pair, pair));
    // It passes over a second argument that is NaN.
    largest = f64x2.pmax(largest, f64x2.abs(pair));
  }
  const isInfinite = v128.any_true(f64x2.sub(largest, largest));
  return HAS_MISSING * i32(v128.any_true(missing)) + HAS_INFINITY * i32(isInfinite);
}

/** A bit for each of the whole numbers from 0 to 30 that the values have. With any other, -1. */
export function findSmallNumbers(values: usize, count: i32): i32 {
  let found = 0;
  for (; count > 0; count--, values += 8) {
    const whole = <i32>load<f64>(values);
    found |= <u32>whole < 31 && whole === load<f64>(values) ? 1 << whole : -1;
  }
  return found;
}

/**
 * Each class has these sums for each pair of columns, with a lane for each column: a pivot, the sum
 * and the squares about it, and the weight of the values that are missing. They are counted in cells.
 */
export const SUM: i32 = 2;
export const SQUARES: i32 = 4;
export const MISSING: i32 = 6;
export const PAIR_CELLS: i32 = 8;

function addDeviations(at: usize, deviations: v128, weights: v128): void {
  const weighted = f64x2.mul(weights, deviations);
  v128.store(at, f64x2.add(v128.load(at, SUM * 8), weighted), SUM * 8);
  v128.store(
    at,
    f64x2.add(v128.load(at, SQUARES * 8), f64x2.mul(weighted, deviations)),
    SQUARES * 8,
  );
}

/** Adds rows to the sums of their classes. A pivot that is NaN becomes the first value that is met. */
export function addMoments(
  values: usize,
  rows: i32,
  cols: i32,
  mayHaveMissing: bool,
  labels: usize,
  weights: usize,
  classWeights: usize,
  sums: usize,
): void {
  for (let row = 0; row < rows; row++, values += cols * 8) {
    const weight = weights ? load<f64>(weights + row * 8) : 1;
    if (weight === 0) continue;
    const code = labels ? load<i32>(labels + row * 4) : 0;
    const before = load<f64>(classWeights + code * 8);
    store<f64>(classWeights + code * 8, before + weight);
    const both = f64x2.splat(weight);
    const end = values + cols * 8;
    let cell = values;
    let at = sums + code * ((cols + 1) >> 1) * PAIR_CELLS * 8;
    if (mayHaveMissing || before === 0) {
      for (; cell < end; cell += 16, at += PAIR_CELLS * 8) {
        const pair = v128.load(cell);
        const isMissing = f64x2.ne(pair, pair);
        const pivots = v128.bitselect(pair, v128.load(at), f64x2.ne(v128.load(at), v128.load(at)));
        v128.store(at, pivots);
        v128.store(
          at,
          f64x2.add(v128.load(at, MISSING * 8), v128.and(both, isMissing)),
          MISSING * 8,
        );
        inline.always(addDeviations(at, v128.andnot(f64x2.sub(pair, pivots), isMissing), both));
      }
    }
    for (; cell < end; cell += 16, at += PAIR_CELLS * 8) {
      inline.always(addDeviations(at, f64x2.sub(v128.load(cell), v128.load(at)), both));
    }
  }
}
