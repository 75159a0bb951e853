// Turns packed trees into the steps that `layout.as.ts` describes.
import { SET_WORDS } from "../../format/category-set.as";
import {
  firstEntry,
  hasNextEntry,
  hasSet,
  isLeaf,
  leftChild,
  NODE_BYTES,
  outputOffset,
  ROOT_BYTES,
  setSize,
  slotAt,
  slotOf,
} from "../packed.as";
import {
  BLOCK_ROWS,
  Node,
  PLANE_THRESHOLDS,
  STEP_CATEGORIES,
  Step,
  SweptTree,
  valuesOf,
} from "./layout.as";
import { addThreshold, planeCountOf, rankOf } from "./planes.as";

/** A leaf's number is a byte. */
const MAX_LEAVES = 256;
/** The levels that are swept where the rest are descended. */
const TOP_LEVELS = 5;
/** Descending a level takes as long as this many steps. */
const STEPS_A_LEVEL = 24;
/** Every row descends as far as the deepest leaf, so a deeper or larger tree is quicker walked. */
const MAX_LEVELS = 32;
const MAX_NODES = 8192;
const SET_SIZE = SET_WORDS * 32;
/** A set takes a step for each part of it, so with more categories a walk is quicker. */
const MAX_CATEGORIES = 2048;
const MAX_SETS = (MAX_LEAVES * MAX_CATEGORIES) / SET_SIZE;

/** What is worked out for each node of the tree in hand. */
@unmanaged
class Place {
  depth: u16;
  /** The number of the top's leaves under it. */
  leafCount: u16;
  /** The first of those, or for a node that is not swept, its own number. */
  index: u16;
}

const places = memory.data(MAX_NODES * 8, 8);
/** Whether a split's set starts so many sets before the end of the tree's. */
const setStarts = memory.data(MAX_SETS + 1);

function placeOf(root: usize, node: usize): Place {
  return changetype<Place>(places + (node - root) / (NODE_BYTES / 8));
}

/** How many levels of a tree to descend and not sweep, or -1 if it must be walked. Notes the depths. */
function levelsToDescend(root: usize, end: usize): i32 {
  const count = i32((end - root) / NODE_BYTES);
  if (count > MAX_NODES) return -1;
  memory.fill(setStarts, 0, MAX_SETS + 1);
  // The last node is a leaf.
  const output = outputOffset(firstEntry(end - NODE_BYTES));
  let levels = 0;
  let canDescend = true;
  for (let node = root; node < end; node += NODE_BYTES) {
    const depth = i32(placeOf(root, node).depth);
    if (isLeaf(node)) {
      if (hasNextEntry(firstEntry(node)) || outputOffset(firstEntry(node)) !== output) return -1;
      levels = max(levels, depth - TOP_LEVELS);
      continue;
    }
    placeOf(root, leftChild(node)).depth = u16(depth + 1);
    placeOf(root, leftChild(node) + NODE_BYTES).depth = u16(depth + 1);
    if (!hasSet(node)) continue;
    if (setSize(node) > u32(MAX_SETS * SET_SIZE)) return -1;
    store<bool>(setStarts + setSize(node) / SET_SIZE, true);
    if (depth >= TOP_LEVELS) canDescend = false;
  }
  if (levels > MAX_LEVELS) canDescend = false;
  if (count >= 2 * MAX_LEAVES) return canDescend ? levels : -1;
  return canDescend && count >> 1 >= (1 << TOP_LEVELS) + STEPS_A_LEVEL * levels ? levels : 0;
}

/** A split's set goes on until the next that a split has. */
function categoryCount(split: usize): i32 {
  let left = setSize(split) / SET_SIZE - 1;
  while (i32(left) > 0 && !load<bool>(setStarts + left)) left--;
  return setSize(split) - left * SET_SIZE;
}

/**
 * Gathers each slot's thresholds, in room for one a split. Gives the most bytes that the plan can
 * take, or 0 if the trees must be walked.
 */
export function surveyTrees(
  roots: usize,
  treeCount: i32,
  slots: usize,
  slotCount: i32,
  thresholds: usize,
): f64 {
  for (let index = 0; index < slotCount; index++) {
    const slot = slotAt(slots, index);
    slot.thresholds = thresholds;
    slot.rankCount = 0;
    thresholds += slot.splitCount * 8;
  }
  let steps: f64 = 0;
  for (; treeCount > 0; treeCount--, roots += ROOT_BYTES) {
    const end = load<usize>(roots, ROOT_BYTES);
    if (levelsToDescend(load<usize>(roots), end) < 0) return 0;
    // A node with its value takes no more than a step, and a header no more than two.
    steps += f64((end - load<usize>(roots)) / NODE_BYTES + 2);
    for (let node = load<usize>(roots); node < end; node += NODE_BYTES) {
      if (isLeaf(node)) continue;
      const slot = slotAt(slots, slotOf(node));
      if (hasSet(node)) {
        const count = categoryCount(node);
        if (count > MAX_CATEGORIES) return 0;
        slot.rankCount = max(slot.rankCount, count);
        steps += count / STEP_CATEGORIES;
      } else if (!addThreshold(slot, load<f64>(node))) return 0;
    }
  }
  return steps * offsetof<Step>();
}

function writeStep(at: usize, plane: i32, left: Place, threshold: i32, set: usize): usize {
  const step = changetype<Step>(at);
  step.plane = plane * BLOCK_ROWS;
  step.firstLeaf = left.index;
  step.jump = left.leafCount;
  step.threshold = threshold;
  step.set = set;
  return at + offsetof<Step>();
}

function planTree(root: usize, end: usize, slots: usize, tree: SweptTree): void {
  const levelCount = levelsToDescend(root, end);
  const topLevels = levelCount > 0 ? TOP_LEVELS : MAX_NODES;
  for (let node = end - NODE_BYTES; node >= root; node -= NODE_BYTES) {
    const place = placeOf(root, node);
    const left = leftChild(node);
    place.leafCount =
      isLeaf(node) || i32(place.depth) >= topLevels
        ? 1
        : placeOf(root, left).leafCount + placeOf(root, left + NODE_BYTES).leafCount;
  }
  let nextIndex = i32(placeOf(root, root).leafCount);
  const valueBytes = ((end - root) / NODE_BYTES - (nextIndex - 1)) * 8;
  const values = valuesOf(tree);
  const nodes = values + valueBytes;
  let at = levelCount > 0 ? nodes + valueBytes : nodes;
  tree.levelCount = levelCount;
  tree.output = outputOffset(firstEntry(end - NODE_BYTES));
  tree.nodes = nodes;
  tree.steps = at;
  for (let node = root; node < end; node += NODE_BYTES) {
    const place = placeOf(root, node);
    const index = i32(place.index);
    const below = changetype<Node>(nodes + index * offsetof<Node>());
    if (isLeaf(node)) {
      store<f64>(values + index * 8, load<f64>(firstEntry(node)));
      if (levelCount === 0) continue;
      // No byte carries it anywhere else.
      below.plane = 0;
      below.exit = 256 * index + 128;
      continue;
    }
    const left = placeOf(root, leftChild(node));
    const isSwept = place.leafCount > 1;
    left.index = u16(isSwept ? index : nextIndex);
    placeOf(root, leftChild(node) + NODE_BYTES).index = left.index + left.leafCount;
    const slot = slotAt(slots, slotOf(node));
    if (hasSet(node)) {
      // A row that passes any of the steps goes right. Only a missing value tops the last plane.
      if (slot.key & 1) at = writeStep(at, slot.firstPlane + planeCountOf(slot) - 1, left, 126, 0);
      for (let part = categoryCount(node) / STEP_CATEGORIES - 1; part >= 0; part--) {
        const set = load<usize>(node) + (part * STEP_CATEGORIES) / 8;
        if (v128.any_true(v128.load(set))) at = writeStep(at, slot.firstPlane + part, left, 0, set);
      }
      continue;
    }
    const rank = rankOf(slot, load<f64>(node));
    const plane = slot.firstPlane + rank / PLANE_THRESHOLDS;
    const threshold = (rank % PLANE_THRESHOLDS) - 128;
    if (isSwept) at = writeStep(at, plane, left, threshold, 0);
    else {
      below.plane = plane * BLOCK_ROWS;
      below.exit = 256 * nextIndex + 255 - threshold;
      nextIndex += 2;
    }
  }
  tree.end = at;
}

/** Writes the plan of trees that have been surveyed, and gives the number of planes. */
export function planSweep(
  roots: usize,
  treeCount: i32,
  slots: usize,
  slotCount: i32,
  plan: usize,
): i32 {
  let planeCount = 0;
  for (let index = 0; index < slotCount; index++) {
    slotAt(slots, index).firstPlane = planeCount;
    planeCount += planeCountOf(slotAt(slots, index));
  }
  for (; treeCount > 0; treeCount--, roots += ROOT_BYTES) {
    const tree = changetype<SweptTree>(plan);
    planTree(load<usize>(roots), load<usize>(roots, ROOT_BYTES), slots, tree);
    plan = tree.end;
  }
  return planeCount;
}
