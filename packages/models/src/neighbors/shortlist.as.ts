// Brute force in two passes. 16-bit scores rule out nearly all rows, and exact distances decide
// among the rest. By the triangle inequality, the distance between two codes is within their
// encoding errors of the true distance, so no row that is ruled out could have been a neighbour.
import {
  encode,
  encodeCell,
  encodingError,
  GROUP_LINE_BYTES,
  GROUP_QUERIES,
  NO_SCORE,
  ownProduct,
  scoreCell,
  stepsPerUnit,
} from "./codes.as";
import { worstOf } from "./nearest.as";
import { endOf, errorOf, fitBox, gapTo, radiusOf, regionAt, SLACK, startOf } from "./regions.as";
import { distanceOf, pointOf, scan } from "./rows.as";
import { settings } from "./settings.as";
import { fitRadius } from "./tree.as";

/** Covers the rounding of float64 offsets and errors, which are at most 2^15 steps in each column. */
const SPARE_STEPS: f64 = 0.001;
/** The most panels that are picked best first, each at the cost of a pass over the scores. */
const MAX_SEEDS: usize = 16;
const PANEL_SCORE_BYTES: usize = 16;

/** For each query of the waiting group: its index (at 0), own product (8) and error (16). */
const MEMBER_BYTES: usize = 24;
const MEMBERS: usize = memory.data(96, 8);

/** `centre` is scratch. */
export function fitCell(index: usize, centre: usize): void {
  const cell = regionAt(index);
  fitBox(cell);
  fitRadius(cell, centre);
  encodeCell(cell);
}

/** A row whose score is no higher than this is further than the query's worst neighbour. */
function cutOff(cell: usize, member: usize): v128 {
  const worst = distanceOf(worstOf(load<u32>(member))) * (1 + SLACK);
  const reach = worst * stepsPerUnit(cell) + load<f64>(member, 16) + errorOf(cell) + SPARE_STEPS;
  const score = (load<f64>(member, 8) - (settings.manhattan ? reach : reach * reach)) / 2 - 2;
  return i32x4.splat(score > NO_SCORE ? <i32>score : NO_SCORE);
}

/** The address of the scores of the panel with the highest of them. */
function bestPanel(first: usize, end: usize): usize {
  let best = first;
  let highest = i32x4.splat(NO_SCORE);
  for (let at = first; at < end; at += PANEL_SCORE_BYTES) {
    let own = v128.load(at);
    if (!v128.any_true(i32x4.gt_s(own, highest))) continue;
    own = i32x4.max_s(own, i32x4.shuffle(own, own, 2, 3, 0, 1));
    highest = i32x4.max_s(own, i32x4.shuffle(own, own, 1, 0, 3, 2));
    best = at;
  }
  return best;
}

/** Takes an exact look at the panel with these scores, if they pass. Returns the new cut-off. */
function examine(cell: usize, member: usize, first: usize, at: usize, limit: v128): v128 {
  if (!v128.any_true(i32x4.gt_s(v128.load(at), limit))) return limit;
  const panel = startOf(cell) + (at - first) / PANEL_SCORE_BYTES;
  scan(load<u32>(member), panel, panel + 1);
  v128.store(at, i32x4.splat(NO_SCORE));
  return cutOff(cell, member);
}

/** The first run of 4 panels from `at` in which a score passes, or what is left before `end`. */
function skipRuledOut(at: usize, end: usize, limit: v128): usize {
  for (; at + 4 * PANEL_SCORE_BYTES <= end; at += 4 * PANEL_SCORE_BYTES) {
    const highest = i32x4.max_s(
      i32x4.max_s(v128.load(at), v128.load(at, 16)),
      i32x4.max_s(v128.load(at, 32), v128.load(at, 48)),
    );
    if (v128.any_true(i32x4.gt_s(highest, limit))) break;
  }
  return at;
}

function refine(cell: usize, member: usize, first: usize, end: usize): void {
  let limit = cutOff(cell, member);
  // With no neighbours yet, every row would pass. The best few make the cut-off tight at once.
  if (worstOf(load<u32>(member)) === Infinity) {
    for (let seeds = min(settings.neighbourCount, MAX_SEEDS); seeds > 0; seeds--) {
      limit = examine(cell, member, first, bestPanel(first, end), limit);
    }
  }
  for (let at = skipRuledOut(first, end, limit); at < end; at = skipRuledOut(at, end, limit)) {
    for (const stop = min(end, at + 4 * PANEL_SCORE_BYTES); at < stop; at += PANEL_SCORE_BYTES) {
      limit = inline.always(examine(cell, member, first, at, limit));
    }
  }
}

function searchGroup(cell: usize, size: usize): void {
  const stride = (endOf(cell) - startOf(cell)) * PANEL_SCORE_BYTES;
  scoreCell(cell, settings.groupCodes, settings.scores, stride);
  for (let i: usize = 0; i < size; i++) {
    refine(
      cell,
      MEMBERS + i * MEMBER_BYTES,
      settings.scores + i * stride,
      settings.scores + (i + 1) * stride,
    );
  }
}

/** Searches a cell for the queries whose home it is, or for all the others. */
function searchCell(cell: usize, queryCount: usize, atHome: bool): void {
  let size: usize = 0;
  for (let query: usize = 0; query < queryCount; query++) {
    if ((load<usize>(settings.homes + query * 4) === cell) !== atHome) continue;
    if (gapTo(cell, pointOf(query)) > worstOf(query)) continue;
    if (!encode(cell, pointOf(query), 8, settings.groupCodes + size * 4, GROUP_LINE_BYTES)) {
      scan(query, startOf(cell), endOf(cell));
      continue;
    }
    const member = MEMBERS + size * MEMBER_BYTES;
    store<u32>(member, query);
    store<f64>(member, ownProduct, 8);
    store<f64>(member, encodingError, 16);
    size = (size + 1) % GROUP_QUERIES;
    if (size === 0) searchGroup(cell, GROUP_QUERIES);
  }
  if (size > 0) searchGroup(cell, size);
}

/** The cell that is likeliest to hold a point's neighbours: one that is both near and small. */
function homeOf(point: usize): usize {
  let home = regionAt(0);
  let least: f64 = Infinity;
  for (let index: usize = 0; index < settings.regionCount; index++) {
    const cell = regionAt(index);
    const reach = distanceOf(gapTo(cell, point)) + radiusOf(cell);
    if (reach >= least) continue;
    least = reach;
    home = cell;
  }
  return home;
}

/** Each query goes to its home first, since near neighbours found early rule out whole cells. */
export function searchCells(queryCount: usize): void {
  for (let query: usize = 0; query < queryCount; query++) {
    store<usize>(settings.homes + query * 4, homeOf(pointOf(query)));
  }
  for (let index: usize = 0; index < settings.regionCount; index++)
    searchCell(regionAt(index), queryCount, true);
  for (let index: usize = 0; index < settings.regionCount; index++)
    searchCell(regionAt(index), queryCount, false);
}
