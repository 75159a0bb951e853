import { printable } from "@sepal/linalg";
import type { Label } from "../../data/labels.js";
import type { InputColumn } from "../../data/schema.js";
import {
  entryCount,
  featureOf,
  firstEntry,
  isLeaf,
  leftChild,
  sendsMissingRight,
  type Tree,
} from "./tree.js";

export interface TreeTextOptions {
  /**
   * The most levels to show.
   * @default 10
   */
  readonly maxDepth?: number;
}

/** Hides the rounding of a midpoint, and keeps a timestamp whole. */
const THRESHOLD_DIGITS = 14;
const LEAF_DIGITS = 7;

function rounded(value: number): number {
  return Math.abs(value) >= 10 ** LEAF_DIGITS
    ? Math.round(value)
    : Number(value.toPrecision(LEAF_DIGITS));
}

function describeLeaf(tree: Tree, leaf: number, classes: readonly Label[] | undefined): string {
  const first = firstEntry(tree, leaf);
  let best = first;
  for (let entry = first; entry < first + entryCount(tree, leaf); entry++) {
    if (tree.values[entry] > tree.values[best]) best = entry;
  }
  const weight = rounded(tree.covers[leaf]);
  if (!classes) return `${rounded(tree.values[first])} (mean of ${weight})`;
  return `${classes[tree.outputs[best]]} (${Math.round(100 * tree.values[best])}% of ${weight})`;
}

function describeSides(tree: Tree, split: number, { name, kind }: InputColumn): string[] {
  const threshold = tree.thresholds[split];
  if (Math.abs(threshold) >= Number.MAX_VALUE) {
    const sides = [`${name} is present`, `${name} is missing`];
    return sendsMissingRight(tree, split) ? sides : sides.reverse();
  }
  if (kind === "boolean") return [`${name} is false`, `${name} is true`];
  const shown =
    kind === "date"
      ? new Date(threshold).toJSON()
      : Number(threshold.toPrecision(THRESHOLD_DIGITS));
  return [`${name} <= ${shown}`, `${name} > ${shown}`];
}

/** One line for each branch, indented by depth. A leaf gives its mean, or its class with that class's share. */
export function treeText(
  tree: Tree,
  columns: readonly InputColumn[],
  classes: readonly Label[] | undefined,
  maxDepth: number,
): string {
  if (isLeaf(tree, 0)) return printable(describeLeaf(tree, 0, classes));
  const lines: string[] = [];
  const waiting: { node: number; depth: number; condition: string }[] = [];
  const addChildren = (split: number, depth: number): void => {
    const [left, right] = describeSides(tree, split, columns[featureOf(tree, split)]);
    const child = leftChild(tree, split);
    waiting.push(
      { node: child + 1, depth, condition: right },
      { node: child, depth, condition: left },
    );
  };
  addChildren(0, 1);
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const { node, depth, condition } = next;
    let ending = "";
    if (isLeaf(tree, node)) ending = `: ${describeLeaf(tree, node, classes)}`;
    else if (depth >= maxDepth) ending = ": …";
    else addChildren(node, depth + 1);
    lines.push("|  ".repeat(depth - 1) + printable(condition + ending));
  }
  return lines.join("\n");
}
