// A region is a run of panels with a shape around them: a node of a tree, or a cell of the
// shortlisting pass. Its record is a header, then the lowest and highest value of each column.
import {
  cols,
  Euclidean,
  Manhattan,
  manhattan,
  PANEL_COLUMN_BYTES,
  panelAt,
  termOf,
} from "./rows.as";

/** Bounds give way by this share, which is far more than rounding can move a distance. */
export const SLACK: f64 = 1e-9;
/** Squares of smaller differences underflow, so no shape is taken to be smaller. */
const MIN_RADIUS: f64 = 1e-100;

const HEADER_BYTES: usize = 32;

export let regionCount: usize = 0;
let regions: usize = 0;

export function useRegions(count: usize, regionsAt: usize): void {
  regionCount = count;
  regions = regionsAt;
}

export function regionBytes(): usize {
  return HEADER_BYTES + cols * 16;
}

export function regionAt(index: usize): usize {
  return regions + index * regionBytes();
}

export function startOf(region: usize): usize {
  return load<u32>(region);
}

export function endOf(region: usize): usize {
  return load<u32>(region, 4);
}

/** The record of the first of two adjacent children, or 0 in a leaf. */
export function childOf(region: usize): usize {
  const index = load<u32>(region, 8);
  return index ? regionAt(index) : 0;
}

/** No row is further than this from the centre of the box. */
export function radiusOf(region: usize): f64 {
  return load<f64>(region, 16);
}

export function setRadius(region: usize, radius: f64): void {
  store<f64>(region, Math.max(radius, MIN_RADIUS), 16);
}

/** In a cell, the furthest that rounding to 16 bits moved a row, in steps. */
export function errorOf(region: usize): f64 {
  return load<f64>(region, 24);
}

export function setError(region: usize, error: f64): void {
  store<f64>(region, error, 24);
}

export function sideOf(region: usize, col: usize): usize {
  return region + HEADER_BYTES + col * 16;
}

export function centreOf(region: usize, col: usize): f64 {
  const side = sideOf(region, col);
  return load<f64>(side) * 0.5 + load<f64>(side, 8) * 0.5;
}

/** Sets a region's box to the smallest that holds its rows. `pmin` and `pmax` pass over padding. */
export function fitBox(region: usize): void {
  for (let col: usize = 0; col < cols; col++) {
    let low = f64x2.splat(Infinity);
    let high = f64x2.splat(-Infinity);
    for (let panel = startOf(region); panel < endOf(region); panel++) {
      const at = panelAt(panel) + col * PANEL_COLUMN_BYTES;
      low = f64x2.pmin(f64x2.pmin(low, v128.load(at)), v128.load(at, 16));
      high = f64x2.pmax(f64x2.pmax(high, v128.load(at)), v128.load(at, 16));
    }
    const side = sideOf(region, col);
    store<f64>(side, Math.min(f64x2.extract_lane(low, 0), f64x2.extract_lane(low, 1)));
    store<f64>(side, Math.max(f64x2.extract_lane(high, 0), f64x2.extract_lane(high, 1)), 8);
  }
}

/** A reduced distance from a point that no point of the region's box is within. */
export function gapTo(region: usize, point: usize): f64 {
  const zeros = f64x2.splat(0);
  const outwards = f64x2(1, -1);
  let sums = zeros;
  for (let col: usize = 0; col < cols; col++) {
    const toSides = f64x2.sub(v128.load(sideOf(region, col)), v128.load64_splat(point + col * 8));
    const outside = f64x2.pmax(f64x2.mul(toSides, outwards), zeros);
    sums = f64x2.add(sums, manhattan ? termOf<Manhattan>(outside) : termOf<Euclidean>(outside));
  }
  const gap = f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1);
  return (isFinite(gap) ? gap : f64.MAX_VALUE) * (1 - SLACK);
}
