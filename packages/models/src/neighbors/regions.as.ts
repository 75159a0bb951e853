// A region is a run of panels with a shape around them: a node of a tree, or a cell of the
// shortlisting pass. Its record is a header, then the lowest and highest value of each column.
import { Euclidean, Manhattan, PANEL_COLUMN_BYTES, panelAt, termOf } from "./rows.as";
import { settings } from "./settings.as";

/** Bounds give way by this share, which is far more than rounding can move a distance. */
export const SLACK: f64 = 1e-9;
/** Squares of smaller differences underflow, so no shape is taken to be smaller. */
const MIN_RADIUS: f64 = 1e-100;

/** A header's fields: three 32-bit integers, which the host writes, and two doubles. */
export const REGION_START: usize = 0;
export const REGION_END: usize = 4;
export const REGION_CHILD: usize = 8;
const REGION_RADIUS: usize = 16;
const REGION_ERROR: usize = 24;
const HEADER_BYTES: usize = 32;

export function regionBytes(cols: usize): usize {
  return HEADER_BYTES + cols * 16;
}

export function regionAt(index: usize): usize {
  return settings.regions + index * regionBytes(settings.cols);
}

export function startOf(region: usize): usize {
  return load<u32>(region, REGION_START);
}

export function endOf(region: usize): usize {
  return load<u32>(region, REGION_END);
}

/** The record of the first of two adjacent children, or 0 in a leaf. */
export function childOf(region: usize): usize {
  const index = load<u32>(region, REGION_CHILD);
  return index ? regionAt(index) : 0;
}

/** No row is further than this from the centre of the box. */
export function radiusOf(region: usize): f64 {
  return load<f64>(region, REGION_RADIUS);
}

export function setRadius(region: usize, radius: f64): void {
  store<f64>(region, Math.max(radius, MIN_RADIUS), REGION_RADIUS);
}

/** In a cell, the furthest that rounding to 16 bits moved a row, in steps. */
export function errorOf(region: usize): f64 {
  return load<f64>(region, REGION_ERROR);
}

export function setError(region: usize, error: f64): void {
  store<f64>(region, error, REGION_ERROR);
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
  for (let col: usize = 0; col < settings.cols; col++) {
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
  const manhattan = settings.manhattan;
  let sums = zeros;
  for (let col: usize = 0, cols = settings.cols; col < cols; col++) {
    const toSides = f64x2.sub(v128.load(sideOf(region, col)), v128.load64_splat(point + col * 8));
    const outside = f64x2.pmax(f64x2.mul(toSides, outwards), zeros);
    sums = f64x2.add(sums, manhattan ? termOf<Manhattan>(outside) : termOf<Euclidean>(outside));
  }
  const gap = f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1);
  return (isFinite(gap) ? gap : f64.MAX_VALUE) * (1 - SLACK);
}
