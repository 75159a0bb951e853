// Rows as 16-bit codes: their offsets from the centre of their cell, in whole steps.
//
// With product(a, b) = a * b for Euclidean distance and min(a, b) for Manhattan, summed over the
// columns, the reduced distance between codes is exactly
//   product(q, q) + product(x, x) - 2 * product(q, x).
// A row's score is product(q, x) - product(x, x) / 2, rounded up, so the nearest scores highest.
//
// Codes lie in tiles of 8 rows: first minus half of each row's product with itself (int32), then
// for each pair of columns the 8 rows' pairs of codes.
import { ROUNDER } from "../statistics/rounding.as";
import { centreOf, endOf, radiusOf, setError, startOf } from "./regions.as";
import {
  distanceOf,
  Euclidean,
  Manhattan,
  PANEL_COLUMN_BYTES,
  PANEL_ROWS,
  panelAt,
} from "./rows.as";
import { settings } from "./settings.as";

/** Queries that are scored at once. Their pairs of codes are interleaved too. */
export const GROUP_QUERIES: usize = 4;
export const GROUP_LINE_BYTES: usize = 16;
const TILE_PANELS: usize = 2;
/** Regions begin and end on multiples of this. */
export const TILE_ROWS: usize = TILE_PANELS * PANEL_ROWS;
const TILE_LINE_BYTES: usize = 32;

/** Steps to a cell's radius: fine enough to tell rows apart, and leaving room for queries outside. */
const EUCLIDEAN_STEPS: f64 = 4096;
/** A Manhattan radius is spread over all columns, and its sums are far from overflow. */
const MANHATTAN_STEPS: f64 = 16384;
/** Within this many steps of the centre, codes fit 16 bits and no sum overflows 32. */
const MAX_STEPS: f64 = 32767;
/** Below any real score. */
export const NO_SCORE: i32 = i32.MIN_VALUE;

/** What the last `encode` found: the code's product with itself, and its distance from the point. */
export let ownProduct: f64 = 0;
export let encodingError: f64 = 0;

function pairCount(cols: usize): usize {
  return (cols + 1) >> 1;
}

export function tileBytes(cols: usize): usize {
  return (1 + pairCount(cols)) * TILE_LINE_BYTES;
}

export function groupCodeBytes(cols: usize): usize {
  return pairCount(cols) * GROUP_LINE_BYTES;
}

export function stepsPerUnit(cell: usize): f64 {
  return (settings.manhattan ? MANHATTAN_STEPS : EUCLIDEAN_STEPS) / radiusOf(cell);
}

/** Writes a point's codes, one pair to a line. False if it is too far from the cell, or padding. */
export function encode(
  cell: usize,
  point: usize,
  pointStride: usize,
  codes: usize,
  lineBytes: usize,
): bool {
  const cols = settings.cols;
  const manhattan = settings.manhattan;
  const scale = stepsPerUnit(cell);
  let product: f64 = 0;
  let error: f64 = 0;
  let fits = true;
  store<i32>(codes + (pairCount(cols) - 1) * lineBytes, 0);
  for (let col: usize = 0; col < cols; col++, point += pointStride) {
    const steps = (load<f64>(point) - inline.always(centreOf(cell, col))) * scale;
    const code = steps + ROUNDER - ROUNDER;
    store<i16>(
      codes + (col >> 1) * lineBytes + (col & 1) * 2,
      <i16>reinterpret<i64>(steps + ROUNDER),
    );
    product += manhattan ? code : code * code;
    error += manhattan ? Math.abs(steps - code) : (steps - code) * (steps - code);
    if (!(Math.abs(code) <= MAX_STEPS)) fits = false;
  }
  ownProduct = product;
  encodingError = distanceOf(error);
  return (
    fits &&
    (manhattan ? Math.abs(product) <= MAX_STEPS * MAX_STEPS : product <= MAX_STEPS * MAX_STEPS)
  );
}

/** A row of padding gets no score. */
export function encodeCell(cell: usize): void {
  const first = settings.tiles + (startOf(cell) / TILE_PANELS) * tileBytes(settings.cols);
  const panelCount = endOf(cell) - startOf(cell);
  let largestError: f64 = 0;
  for (let row: usize = 0; row < panelCount * PANEL_ROWS; row++) {
    const point = panelAt(startOf(cell) + row / PANEL_ROWS) + (row % PANEL_ROWS) * 8;
    const header = first + (row >> 3) * tileBytes(settings.cols) + (row & 7) * 4;
    if (encode(cell, point, PANEL_COLUMN_BYTES, header + TILE_LINE_BYTES, TILE_LINE_BYTES)) {
      store<i32>(header, -(<i32>ownProduct >> 1));
      if (encodingError > largestError) largestError = encodingError;
    } else {
      store<i32>(header, NO_SCORE);
      for (let line: usize = 1; line <= pairCount(settings.cols); line++)
        store<i32>(header + line * TILE_LINE_BYTES, 0);
    }
  }
  setError(cell, largestError);
}

/** Adds the products of one query's pair of codes with those of 4 rows. */
function addProducts<Metric>(sums: v128, query: v128, rows: v128): v128 {
  const products =
    idof<Metric>() === idof<Manhattan>()
      ? i32x4.dot_i16x8_s(i16x8.min_s(query, rows), i16x8.splat(1))
      : i32x4.dot_i16x8_s(query, rows);
  return i32x4.add(sums, products);
}

/** A tile of 4 queries by 8 rows stays in 8 registers while the columns go by. */
function scoreBy<Metric>(cell: usize, group: usize, scores: usize, stride: usize): void {
  const groupEnd = group + groupCodeBytes(settings.cols);
  const end = settings.tiles + (endOf(cell) / TILE_PANELS) * tileBytes(settings.cols);
  for (
    let line = settings.tiles + (startOf(cell) / TILE_PANELS) * tileBytes(settings.cols);
    line < end;
    scores += 32
  ) {
    let a0 = v128.load(line);
    let a1 = v128.load(line, 16);
    let b0 = a0;
    let b1 = a1;
    let c0 = a0;
    let c1 = a1;
    let d0 = a0;
    let d1 = a1;
    let pairs = group;
    do {
      const rows0 = v128.load(line, 32);
      const rows1 = v128.load(line, 48);
      const a = v128.load32_splat(pairs);
      a0 = inline.always(addProducts<Metric>(a0, a, rows0));
      a1 = inline.always(addProducts<Metric>(a1, a, rows1));
      const b = v128.load32_splat(pairs, 4);
      b0 = inline.always(addProducts<Metric>(b0, b, rows0));
      b1 = inline.always(addProducts<Metric>(b1, b, rows1));
      const c = v128.load32_splat(pairs, 8);
      c0 = inline.always(addProducts<Metric>(c0, c, rows0));
      c1 = inline.always(addProducts<Metric>(c1, c, rows1));
      const d = v128.load32_splat(pairs, 12);
      d0 = inline.always(addProducts<Metric>(d0, d, rows0));
      d1 = inline.always(addProducts<Metric>(d1, d, rows1));
      line += TILE_LINE_BYTES;
      pairs += GROUP_LINE_BYTES;
    } while (pairs < groupEnd);
    line += TILE_LINE_BYTES;
    storeScores(scores, a0, a1);
    storeScores(scores + stride, b0, b1);
    storeScores(scores + 2 * stride, c0, c1);
    storeScores(scores + 3 * stride, d0, d1);
  }
}

function storeScores(at: usize, first: v128, second: v128): void {
  v128.store(at, first);
  v128.store(at, second, 16);
}

/** Scores every row of a cell for a group of queries, whose scores lie `stride` bytes apart. */
export function scoreCell(cell: usize, group: usize, scores: usize, stride: usize): void {
  if (settings.manhattan) inline.always(scoreBy<Manhattan>(cell, group, scores, stride));
  else inline.always(scoreBy<Euclidean>(cell, group, scores, stride));
}
