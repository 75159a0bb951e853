import { BLOCK_ROWS, Node, STEP_CATEGORIES, Step, SweptTree, valuesOf } from "./layout.as";

/** A byte for each row of the block. */
const leaves = memory.data(BLOCK_ROWS, 16);

/** All ones for the rows whose category is in a set. A swizzle gives 0 for one outside the window. */
function isInSet(bytes: v128, set: v128): v128 {
  const category = i8x16.add(bytes, i8x16.splat(i8(STEP_CATEGORIES / 2)));
  const bits = i8x16(1, 2, 4, 8, 16, 32, 64, -128, 0, 0, 0, 0, 0, 0, 0, 0);
  const bit = i8x16.swizzle(bits, v128.and(category, i8x16.splat(7)));
  return i8x16.eq(v128.and(i8x16.swizzle(set, i8x16.shr_u(category, 3)), bit), bit);
}

function advance(from: v128, passes: v128, firstLeaf: v128, jump: v128): v128 {
  return i8x16.add(from, v128.and(v128.and(passes, jump), i8x16.eq(from, firstLeaf)));
}

/** Writes the leaves of 64 rows, which stay in registers through all of a tree's steps. */
function findLeaves(steps: usize, end: usize, planes: usize, target: usize): void {
  let a = i8x16.splat(0);
  let b = a;
  let c = a;
  let d = a;
  for (let at = steps; at < end; at += offsetof<Step>()) {
    const step = changetype<Step>(at);
    const plane = planes + step.plane;
    const first = v128.load8_splat(at, offsetof<Step>("firstLeaf"));
    const jump = v128.load8_splat(at, offsetof<Step>("jump"));
    if (!step.set) {
      const threshold = v128.load8_splat(at, offsetof<Step>("threshold"));
      a = inline.always(advance(a, i8x16.gt_s(v128.load(plane), threshold), first, jump));
      b = inline.always(advance(b, i8x16.gt_s(v128.load(plane, 16), threshold), first, jump));
      c = inline.always(advance(c, i8x16.gt_s(v128.load(plane, 32), threshold), first, jump));
      d = inline.always(advance(d, i8x16.gt_s(v128.load(plane, 48), threshold), first, jump));
    } else {
      const set = v128.load(step.set);
      a = inline.always(advance(a, inline.always(isInSet(v128.load(plane), set)), first, jump));
      b = inline.always(advance(b, inline.always(isInSet(v128.load(plane, 16), set)), first, jump));
      c = inline.always(advance(c, inline.always(isInSet(v128.load(plane, 32), set)), first, jump));
      d = inline.always(advance(d, inline.always(isInSet(v128.load(plane, 48), set)), first, jump));
    }
  }
  v128.store(target, a);
  v128.store(target, b, 16);
  v128.store(target, c, 32);
  v128.store(target, d, 48);
}

/** Adds the values of the two leaves in the low bytes of `pair`. */
function addPair(sums: usize, values: usize, pair: u32): void {
  const first = v128.load64_zero(values + ((pair & 0xff) << 3));
  const both = v128.load64_lane(values + ((pair & 0xff00) >> 5), first, 1);
  v128.store(sums, f64x2.add(v128.load(sums), both));
}

function addLeaves(values: usize, sums: usize): void {
  for (let row = 0; row < BLOCK_ROWS; row += 4) {
    const four = load<u32>(leaves + row);
    inline.always(addPair(sums + row * 8, values, four));
    inline.always(addPair(sums + row * 8 + 16, values, four >> 16));
  }
}

function childOf(nodes: usize, index: u32, cells: usize, member: i32): u32 {
  const node = changetype<Node>(nodes + index * offsetof<Node>());
  return u32(node.exit + load<i8>(cells + node.plane + member)) >> 8;
}

function addValue(sum: usize, values: usize, index: u32): void {
  store<f64>(sum, load<f64>(sum) + load<f64>(values + index * 8));
}

/** Takes the rows on from the top's leaves, four abreast, and adds the values that they reach. */
function descend(nodes: usize, levelCount: i32, planes: usize, values: usize, sums: usize): void {
  for (let row = 0; row < BLOCK_ROWS; row += 4, sums += 32) {
    const cells = planes + row;
    let a = u32(load<u8>(leaves + row));
    let b = u32(load<u8>(leaves + row, 1));
    let c = u32(load<u8>(leaves + row, 2));
    let d = u32(load<u8>(leaves + row, 3));
    for (let level = levelCount; level > 0; level--) {
      a = inline.always(childOf(nodes, a, cells, 0));
      b = inline.always(childOf(nodes, b, cells, 1));
      c = inline.always(childOf(nodes, c, cells, 2));
      d = inline.always(childOf(nodes, d, cells, 3));
    }
    inline.always(addValue(sums, values, a));
    inline.always(addValue(sums + 8, values, b));
    inline.always(addValue(sums + 16, values, c));
    inline.always(addValue(sums + 24, values, d));
  }
}

/** Adds the leaves that a block's rows reach, in the trees' order. Each output has a sum for each row. */
export function sweepTrees(plan: usize, treeCount: i32, planes: usize, sums: usize): void {
  for (; treeCount > 0; treeCount--) {
    const tree = changetype<SweptTree>(plan);
    const values = valuesOf(tree);
    const target = sums + tree.output * BLOCK_ROWS;
    plan = tree.end;
    for (let row = 0; row < BLOCK_ROWS; row += 64)
      findLeaves(tree.steps, plan, planes + row, leaves + row);
    if (tree.levelCount > 0) descend(tree.nodes, tree.levelCount, planes, values, target);
    else addLeaves(values, target);
  }
}
