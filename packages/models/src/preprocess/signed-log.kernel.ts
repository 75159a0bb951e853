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
