// TreeSHAP (Lundberg and others, 2020) in one pass over a tree.
//
// On the path to a leaf, let `share` be the part of the training weight that a feature's splits let
// through, and `follows` be 1 if the row passes them all, else 0. The feature's factor at t is
// `share * (1 - t) + follows * t`. Its Shapley value from that leaf is the leaf's value times the
// integral over [0, 1] of `(follows - share)` and all other features' factors. That is a polynomial,
// so Gauss-Legendre points give it exactly, and leaves can be summed on the way back up.
import {
  ENTRY_BYTES,
  firstEntry,
  hasNextEntry,
  isLeaf,
  leftChild,
  NODE_BYTES,
  outputOffset,
  ROOT_BYTES,
  slotAt,
  slotOf,
  step,
} from "./packed.as";

/** A frame is a node (u32), its children visited (u32), and its feature's state above it (2 f64). */
export const FRAME_BYTES = 32;
const FEATURE_STATE = 16;

@unmanaged
class Settings {
  cols: i32;
  outputCount: i32;
  /** The Gauss-Legendre points, of which there is an even number, and their weights. */
  pointCount: i32;
  points: usize;
  pointWeights: usize;
  slots: usize;
  /** The first packed node, and an f64 for each node from there on. */
  nodes: usize;
  covers: usize;
  /** Two i32 for each tree: the first output that it adds to, and the one after its last. */
  outputRanges: usize;

  frames: usize;
  /** For each depth, the product of all factors at each point. */
  products: usize;
  /** For each depth and output, the sum over the leaves below of value times product, at each point. */
  subtotals: usize;
  /** For each feature, `share` and `follows` on the current path. */
  featureStates: usize;
  credits: usize;
}

export const SETTINGS = memory.data(offsetof<Settings>(), 16);
const settings = changetype<Settings>(SETTINGS);

/** The current tree's range. In boosting it is one output, however many classes there are. */
let firstOutput = 0;
let endOutput = 0;

function coverOf(node: usize): f64 {
  return load<f64>(settings.covers + ((node - settings.nodes) / NODE_BYTES) * 8);
}

function featureOf(split: usize): i32 {
  return slotAt(settings.slots, slotOf(split)).key >> 2;
}

/** Once the row has left the path, a feature's share cancels from every ratio, so 1 stands in. */
function shareIn(state: v128): v128 {
  return f64x2.splat(f64x2.extract_lane(state, 1) > 0 ? f64x2.extract_lane(state, 0) : 1);
}

function followsIn(state: v128): v128 {
  return f64x2.splat(f64x2.extract_lane(state, 1));
}

function factor(share: v128, follows: v128, t: v128): v128 {
  return f64x2.add(share, f64x2.mul(f64x2.sub(follows, share), t));
}

/** Enters a child: its feature's factor changes, and its subtotals start from its own entries. */
function descend(depth: i32, child: usize, before: v128, passed: f64, follows: f64): void {
  const bytes = settings.pointCount * 8;
  const from = settings.products + (depth - 1) * bytes;
  const oldShare = inline.always(shareIn(before));
  const newShare = f64x2.mul(oldShare, f64x2.splat(passed));
  for (let at = 0; at < bytes; at += 16) {
    const t = v128.load(settings.points + at);
    const change = f64x2.div(
      factor(newShare, f64x2.splat(follows), t),
      factor(oldShare, followsIn(before), t),
    );
    v128.store(from + bytes + at, f64x2.mul(v128.load(from + at), change));
  }
  const subtotal = settings.subtotals + depth * settings.outputCount * bytes;
  for (let at = firstOutput * bytes; at < endOutput * bytes; at += 16)
    v128.store(subtotal + at, f64x2.splat(0));
  for (let entry = firstEntry(child), more = isLeaf(child); more; entry += ENTRY_BYTES) {
    const target = subtotal + outputOffset(entry) * settings.pointCount;
    for (let at = 0; at < bytes; at += 16) {
      const term = f64x2.mul(v128.load(from + bytes + at), v128.load64_splat(entry));
      v128.store(target + at, f64x2.add(v128.load(target + at), term));
    }
    more = hasNextEntry(entry);
  }
}

function creditAt(state: v128, t: v128): v128 {
  const share = inline.always(shareIn(state));
  return f64x2.div(f64x2.sub(followsIn(state), share), factor(share, followsIn(state), t));
}

/** Leaves a child: credits its feature, less what a split higher up will credit for these leaves. */
function ascend(
  depth: i32,
  before: v128,
  after: v128,
  contribution: usize,
  outputBytes: u32,
): void {
  const bytes = settings.pointCount * 8;
  for (let at = 0; at < bytes; at += 16) {
    const t = v128.load(settings.points + at);
    const credit = f64x2.sub(inline.always(creditAt(after, t)), inline.always(creditAt(before, t)));
    v128.store(settings.credits + at, f64x2.mul(credit, v128.load(settings.pointWeights + at)));
  }
  const depthBytes = settings.outputCount * bytes;
  for (let output = firstOutput; output < endOutput; output++) {
    const subtotal = settings.subtotals + depth * depthBytes + output * bytes;
    let sum = f64x2.splat(0);
    for (let at = 0; at < bytes; at += 16) {
      const below = v128.load(subtotal + at);
      const above = subtotal - depthBytes + at;
      sum = f64x2.add(sum, f64x2.mul(below, v128.load(settings.credits + at)));
      v128.store(above, f64x2.add(v128.load(above), below));
    }
    const target = contribution + output * outputBytes;
    store<f64>(target, load<f64>(target) + f64x2.extract_lane(sum, 0) + f64x2.extract_lane(sum, 1));
  }
}

function explainTree(root: usize, row: usize, contributions: usize): void {
  store<u64>(settings.frames, u64(root));
  for (let depth = 0; depth >= 0; ) {
    const frame = settings.frames + depth * FRAME_BYTES;
    const node = load<usize>(frame);
    const visited = load<u32>(frame, 4);
    const feature = featureOf(node);
    const state = settings.featureStates + feature * 16;
    if (visited === 0) v128.store(frame, v128.load(state), FEATURE_STATE);
    const before = v128.load(frame, FEATURE_STATE);
    if (visited > 0)
      ascend(depth + 1, before, v128.load(state), contributions + feature * 8, settings.cols * 8);
    if (visited === 2) {
      v128.store(state, before);
      depth--;
      continue;
    }
    const left = leftChild(node);
    const child = left + visited * NODE_BYTES;
    const passed = coverOf(child) / (coverOf(left) + coverOf(left + NODE_BYTES));
    const follows = f64x2.extract_lane(before, 1) * f64(i32(step(node, row, 0, true) === child));
    v128.store(state, f64x2(f64x2.extract_lane(before, 0) * passed, follows));
    descend(depth + 1, child, before, passed, follows);
    store<u32>(frame, visited + 1, 4);
    if (!isLeaf(child)) store<u64>(settings.frames + ++depth * FRAME_BYTES, u64(child));
  }
}

/** Writes one row's contributions, summed over the trees: all features for each output in turn. */
export function explainRow(roots: usize, treeCount: i32, row: usize, contributions: usize): void {
  memory.fill(contributions, 0, settings.outputCount * settings.cols * 8);
  memory.fill(settings.subtotals, 0, settings.outputCount * settings.pointCount * 8);
  for (let col = 0; col < settings.cols; col++)
    v128.store(settings.featureStates + col * 16, f64x2.splat(1));
  for (let point = 0; point < settings.pointCount; point++)
    store<f64>(settings.products + point * 8, 1);
  for (let tree = 0; tree < treeCount; tree++) {
    const root = load<usize>(roots + tree * ROOT_BYTES);
    firstOutput = load<i32>(settings.outputRanges + tree * 8);
    endOutput = load<i32>(settings.outputRanges + tree * 8, 4);
    if (!isLeaf(root)) explainTree(root, row, contributions);
  }
}
