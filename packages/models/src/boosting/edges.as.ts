import { thresholdBetween } from "../tree/format/threshold.as";

/** Writes an edge between each two distinct values, up to `most` of them, and returns how many. */
function writeEdgesBetween(sorted: usize, count: i32, most: i32, edges: usize): i32 {
  let written = 0;
  for (let at = sorted + 8, end = sorted + count * 8; at < end && written < most; at += 8) {
    const below = load<f64>(at - 8);
    const above = load<f64>(at);
    if (below !== above) store<f64>(edges + written++ * 8, thresholdBetween(below, above));
  }
  return written;
}

/** Writes the edges between the bins of sorted values, and returns how many. `edges` has room for `maxBins`. */
export function writeEdges(sorted: usize, count: i32, maxBins: i32, edges: usize): i32 {
  let written = writeEdgesBetween(sorted, count, maxBins, edges);
  if (written < maxBins) return written;
  written = 0;
  for (let edge = 1; edge < maxBins; edge++) {
    // Going by way of a percentage rounds as scikit-learn does, which decides a row's bin now and then.
    const place = f64(count - 1) * ((f64(edge) * (100 / f64(maxBins))) / 100);
    const below = load<f64>(sorted + usize(floor(place)) * 8);
    const quantile = thresholdBetween(below, load<f64>(sorted + usize(ceil(place)) * 8));
    if (written === 0 || quantile !== load<f64>(edges + (written - 1) * 8))
      store<f64>(edges + written++ * 8, quantile);
  }
  return written;
}

/** Copies the values at some rows. */
export function copyValuesAt(values: usize, rows: usize, count: i32, to: usize): void {
  for (let i = 0; i < count; i++)
    store<f64>(to + i * 8, load<f64>(values + load<u32>(rows + i * 4) * 8));
}
