import type { Workspace } from "@sepal/linalg/kernel";
import { reserveBytes } from "../../data/slab.js";
import type { Tree } from "./tree.js";

const NO_SETS = new Int32Array(0);

/** Where a kernel writes a tree's arrays, as addresses. */
export type TreeBuffers = Record<keyof Tree, number>;

/** Room for a tree of so many leaves, entries and words of sets. */
export function allocateTree(
  workspace: Workspace<unknown>,
  leaves: number,
  entries: number,
  setWords = 0,
): TreeBuffers {
  return {
    nodes: workspace.allocate(2 * leaves * 8),
    thresholds: workspace.allocate(2 * leaves * 8),
    covers: workspace.allocate(2 * leaves * 8),
    outputs: workspace.allocate(entries * 4),
    values: workspace.allocate(entries * 8),
    sets: workspace.allocate(setWords * 4),
  };
}

/** Copies a tree out. Its arrays share one buffer, since a small tree grows faster than five are made. */
export function takeTree(
  workspace: Workspace<unknown>,
  at: TreeBuffers,
  nodes: number,
  entries: number,
  setWords = 0,
): Tree {
  const { buffer, offset } = reserveBytes(24 * nodes + 12 * entries);
  const tree = {
    nodes: new Int32Array(buffer, offset, 2 * nodes),
    thresholds: new Float64Array(buffer, offset + 8 * nodes, nodes),
    covers: new Float64Array(buffer, offset + 16 * nodes, nodes),
    outputs: new Int32Array(buffer, offset + 24 * nodes + 8 * entries, entries),
    values: new Float64Array(buffer, offset + 24 * nodes, entries),
    sets: setWords > 0 ? workspace.takeIntegers(at.sets, setWords) : NO_SETS,
  };
  const { f64, i32 } = workspace;
  tree.nodes.set(i32.subarray(at.nodes / 4, at.nodes / 4 + 2 * nodes));
  tree.thresholds.set(f64.subarray(at.thresholds / 8, at.thresholds / 8 + nodes));
  tree.covers.set(f64.subarray(at.covers / 8, at.covers / 8 + nodes));
  tree.outputs.set(i32.subarray(at.outputs / 4, at.outputs / 4 + entries));
  tree.values.set(f64.subarray(at.values / 8, at.values / 8 + entries));
  return tree;
}
