// k-d trees and ball trees. They split alike, and differ in the shape that bounds a node.
import { worstOf } from "./nearest.as";
import {
  centreOf,
  childOf,
  endOf,
  fitBox,
  gapTo,
  radiusOf,
  regionAt,
  regionBytes,
  SLACK,
  setRadius,
  sideOf,
  startOf,
} from "./regions.as";
import { distanceOf, MEASURED, measure, PANEL_ROWS, pointOf, scan } from "./rows.as";
import { settings } from "./settings.as";

/** Children come after their parents, so going backwards a box can join its children's. */
export function fitBoxes(): void {
  for (let index = settings.regionCount; index > 0; index--) {
    const node = regionAt(index - 1);
    const child = childOf(node);
    if (!child) fitBox(node);
    for (let col: usize = 0; child && col < settings.cols; col++) {
      const left = sideOf(child, col);
      const right = left + regionBytes(settings.cols);
      store<f64>(sideOf(node, col), Math.min(load<f64>(left), load<f64>(right)));
      store<f64>(sideOf(node, col), Math.max(load<f64>(left, 8), load<f64>(right, 8)), 8);
    }
  }
}

/** Gives a region its radius, and leaves its centre in `centre`. */
export function fitRadius(region: usize, centre: usize): void {
  for (let col: usize = 0; col < settings.cols; col++)
    store<f64>(centre + col * 8, centreOf(region, col));
  let furthest: f64 = 0;
  for (let panel = startOf(region); panel < endOf(region); panel++) {
    measure(centre, panel);
    for (let lane: usize = 0; lane < PANEL_ROWS; lane++) {
      const reduced = load<f64>(MEASURED + lane * 8);
      if (reduced > furthest) furthest = reduced;
    }
  }
  setRadius(region, distanceOf(furthest) * (1 + SLACK));
}

/** A ball is kept as a box that has shrunk to its centre, with a radius. `centre` is scratch. */
export function fitBalls(centre: usize): void {
  fitBoxes();
  for (let index: usize = 0; index < settings.regionCount; index++) {
    const node = regionAt(index);
    fitRadius(node, centre);
    for (let col: usize = 0; col < settings.cols; col++) {
      v128.store(sideOf(node, col), v128.load64_splat(centre + col * 8));
    }
  }
}

/** No row of the node is nearer. It is reduced for a box, and plain for a ball. */
function boundOf(node: usize, point: usize, balls: bool): f64 {
  const gap = inline.always(gapTo(node, point));
  return balls ? distanceOf(gap) - radiusOf(node) : gap;
}

/** Depth first, the nearer child first. Trees are balanced, so the recursion is shallow. */
function descend(query: usize, node: usize, bound: f64, balls: bool): void {
  if (bound > (balls ? distanceOf(worstOf(query)) : worstOf(query))) return;
  const left = childOf(node);
  if (!left) {
    scan(query, startOf(node), endOf(node));
    return;
  }
  const right = left + regionBytes(settings.cols);
  const toLeft = inline.always(boundOf(left, pointOf(query), balls));
  const toRight = inline.always(boundOf(right, pointOf(query), balls));
  const leftFirst = toLeft <= toRight;
  descend(query, leftFirst ? left : right, leftFirst ? toLeft : toRight, balls);
  descend(query, leftFirst ? right : left, leftFirst ? toRight : toLeft, balls);
}

export function searchTree(queryCount: usize, balls: bool): void {
  for (let query: usize = 0; query < queryCount; query++) descend(query, regionAt(0), 0, balls);
}
