// Monotonic constraints: which columns they are for, and trees that keep them.
import { message, SepalError, show, showList } from "@sepal/linalg";
import { describeColumn, type Features, findFeatures } from "../data/features.js";
import {
  featureOf,
  firstEntry,
  isLeaf,
  leftChild,
  nodeCount,
  type Tree,
} from "../tree/format/tree.js";
import type { BoostingOptions, Direction } from "./options.js";

const OPTION = { option: "monotonicCst" };

export function refuseConstraints(reason: string, columns?: string[]): never {
  throw new SepalError("invalid-option", message`Change ${OPTION}: ${reason}`, {
    ...OPTION,
    columns,
  });
}

/** The one column that has that name or that a step made from it. Indicators do not count. */
function findConstrained(features: Features, key: string): number {
  const { columns } = features;
  const made = columns.filter(({ name, origin }) => name === key || origin === key);
  if (made.length === 0) return findFeatures(features, [key])[0];
  const ordered = made.filter(({ name, kind }) => name === key || kind !== "boolean");
  if (ordered.length === 1) return columns.indexOf(ordered[0]);
  return refuseConstraints(
    `an earlier step has turned ${show(key)} into ${showList(made.map(({ name }) => name))}. Constrain those, or keep it as one column of numbers.`,
    [key],
  );
}

/** Each column's direction. */
export function directionsOf(
  features: Features,
  constraints: Required<BoostingOptions>["monotonicCst"],
  categorical: readonly boolean[],
): readonly Direction[] {
  let directions = new Array<Direction>(features.cols).fill(0);
  if (Array.isArray(constraints)) directions = constraints;
  else {
    for (const [name, direction] of Object.entries(constraints ?? {}))
      if (direction !== 0) directions[findConstrained(features, name)] = direction;
  }
  if (directions.length !== features.cols) {
    refuseConstraints(
      `it lists ${directions.length} directions for ${features.cols} columns. List one for each, or give them by name, as in { price: -1 }.`,
    );
  }
  const col = directions.findIndex((direction, at) => direction !== 0 && categorical[at]);
  if (col >= 0) {
    refuseConstraints(
      `${describeColumn(features, col)} holds categories, which have no order. Leave it out, or turn it into numbers.`,
      [features.columns[col].name],
    );
  }
  return directions;
}

/** Clamps leaves whose values were set after the tree was grown, so that it is monotonic again. */
export function restoreMonotonicity(tree: Tree, directions: readonly Direction[]): void {
  const { covers, values } = tree;
  const count = nodeCount(tree);
  const means = new Float64Array(count);
  for (let node = count - 1; node >= 0; node--) {
    const left = leftChild(tree, node);
    means[node] = isLeaf(tree, node)
      ? values[firstEntry(tree, node)]
      : (covers[left] * means[left] + covers[left + 1] * means[left + 1]) / covers[node];
  }
  const lowest = new Float64Array(count).fill(Number.NEGATIVE_INFINITY);
  const highest = new Float64Array(count).fill(Number.POSITIVE_INFINITY);
  for (let node = 0; node < count; node++) {
    const clamp = (value: number): number => Math.max(lowest[node], Math.min(value, highest[node]));
    if (isLeaf(tree, node)) {
      values[firstEntry(tree, node)] = clamp(means[node]);
      continue;
    }
    const left = leftChild(tree, node);
    lowest.fill(lowest[node], left, left + 2);
    highest.fill(highest[node], left, left + 2);
    const direction = directions[featureOf(tree, node)];
    if (direction === 0) continue;
    const middle = clamp((means[left] + means[left + 1]) / 2);
    highest[direction > 0 ? left : left + 1] = middle;
    lowest[direction > 0 ? left + 1 : left] = middle;
  }
}
