import { logOf, ones } from "../statistics/exp-log.as";

/** Replaces each value in place. An odd count also overwrites the 8 bytes that follow. */
export function signedLogs(values: usize, count: i32): void {
  for (let at = values, end = values + count * 8; at < end; at += 16) {
    const size = f64x2.abs(v128.load(at));
    const sign = v128.xor(v128.load(at), size);
    const sum = f64x2.add(ones(), size);
    // What rounding took from the sum is put back by the logarithm's slope, so tiny values keep their digits.
    const lost = f64x2.div(f64x2.sub(size, f64x2.sub(sum, ones())), sum);
    v128.store(at, v128.or(sign, f64x2.add(inline.always(logOf(sum)), lost)));
  }
}

/** Makes each value `(x - centre) / scale + offset`, where x is its column's fill if it is missing. */
export function rescaleRows(
  values: usize,
  rows: i32,
  cols: i32,
  centres: usize,
  scales: usize,
  offset: f64,
  fills: usize,
): void {
  const width: usize = cols * 8;
  const offsets = f64x2.splat(offset);
  for (; rows > 0; rows--, values += width) {
    for (let at: usize = 0; at < width; at += 16) {
      const given = v128.load(values + at);
      const filled = v128.bitselect(v128.load(fills + at), given, f64x2.ne(given, given));
      const centred = f64x2.sub(filled, v128.load(centres + at));
      const pair = f64x2.add(f64x2.div(centred, v128.load(scales + at)), offsets);
      if (at + 8 < width) v128.store(values + at, pair);
      else v128.store64_lane(values + at, pair, 0);
    }
  }
}

/** Takes rows into each column's range. `min` and `max` have a spare cell at their ends. */
export function widenRanges(values: usize, rows: i32, cols: i32, min: usize, max: usize): void {
  const width: usize = cols * 8;
  for (; rows > 0; rows--, values += width) {
    for (let at: usize = 0; at < width; at += 16) {
      // Both pass over a second argument that is NaN.
      v128.store(min + at, f64x2.pmin(v128.load(min + at), v128.load(values + at)));
      v128.store(max + at, f64x2.pmax(v128.load(max + at), v128.load(values + at)));
    }
  }
}
