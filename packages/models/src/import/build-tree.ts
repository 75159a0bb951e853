// Writes a library's tree in the flat format, level by level.
import { damaged, isIndex, type SourceTree } from "./source-model.js";

/** Contributions divide by covers, so a leaf that no training row reached gets next to none. */
const LEAST_COVER = 1e-30;

export interface SourceSplit {
  readonly feature: number;
  /** A value above this threshold goes right, or one that is among these category codes. */
  readonly test: number | readonly number[];
  readonly missingRight: boolean;
  readonly zeroIsMissing?: boolean;
  readonly gain: number;
  /** The file's own numbers for the children. */
  readonly left: number;
  readonly right: number;
}

export interface SourceLeaf {
  readonly value: number;
  /** The training weight that reached it. */
  readonly cover: number;
}

/** The nodes that node 0 leads to. The file numbers them below `count`, and `nodeAt` reads one. */
export function buildTree(
  count: number,
  output: number,
  nodeAt: (id: number) => SourceSplit | SourceLeaf,
): SourceTree {
  const nodes = new Int32Array(2 * count);
  const thresholds = new Float64Array(count);
  const covers = new Float64Array(count);
  const gains = new Float64Array(count);
  const zeroIsMissing = new Uint8Array(count);
  const isReached = new Uint8Array(count);
  const codes = new Map<number, readonly number[]>();
  const values: number[] = [];
  const ids: number[] = [];
  function reach(id: number): void {
    if (!isIndex(id, count)) throw damaged("a split has a child that does not exist");
    if (isReached[id]++) throw damaged("a tree reaches one node by two paths");
    ids.push(id);
  }
  reach(0);
  for (let at = 0; at < ids.length; at++) {
    const node = nodeAt(ids[at]);
    if ("value" in node) {
      nodes[2 * at] = -1;
      nodes[2 * at + 1] = values.push(node.value) - 1;
      covers[at] = node.cover === 0 ? LEAST_COVER : node.cover;
      continue;
    }
    const { test } = node;
    if (typeof test === "number") thresholds[at] = test;
    else codes.set(at, test);
    nodes[2 * at] = (node.feature << 2) | (typeof test === "number" ? 0 : 2) | +node.missingRight;
    nodes[2 * at + 1] = ids.length;
    gains[at] = node.gain;
    zeroIsMissing[at] = node.zeroIsMissing ? 1 : 0;
    reach(node.left);
    reach(node.right);
  }
  for (let at = ids.length - 1; at >= 0; at--) {
    const left = nodes[2 * at + 1];
    if (nodes[2 * at] >= 0) covers[at] = covers[left] + covers[left + 1];
  }
  const tree = {
    nodes: nodes.subarray(0, 2 * ids.length),
    thresholds: thresholds.subarray(0, ids.length),
    covers: covers.subarray(0, ids.length),
    outputs: new Int32Array(values.length).fill(output),
    values: new Float64Array(values),
    sets: new Int32Array(0),
  };
  return { tree, codes, gains, zeroIsMissing };
}
