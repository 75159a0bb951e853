// What a reader makes of its library's file. The rest of the import knows no library.
import { SepalError, show } from "@sepal/linalg";
import type { Coercion } from "../boosting/coercion.js";

export interface SourceLeaf {
  readonly value: number;
  /** The training weight that reached it. */
  readonly cover: number;
}

export interface SourceSplit {
  readonly feature: number;
  /** A value above this threshold goes right, or one that is among these category codes. */
  readonly test: number | readonly number[];
  readonly missingRight: boolean;
  /** Whether 0 goes where a missing value does, whatever the threshold. */
  readonly zeroIsMissing?: boolean;
  readonly gain: number;
  /** The file's own numbers for the left and the right child. */
  readonly children: readonly [number, number];
}

export type SourceNode = SourceLeaf | SourceSplit;

export interface SourceTree {
  /** The class whose score it adds to, or 0 where the model has one score. */
  readonly output: number;
  /** Level by level, so that the children of the nth split are nodes 2n + 1 and 2n + 2. */
  readonly nodes: readonly SourceNode[];
}

/** What turns the scores into a prediction: nothing, the exponential, or probabilities. */
export type Link = "identity" | "log" | "logit" | "softmax";

export interface SourceModel {
  readonly link: Link;
  /** What each score starts from. */
  readonly baseline: readonly number[];
  readonly trees: readonly SourceTree[];
  readonly columnCount: number;
  /** Absent where it was trained on an array. */
  readonly names?: readonly string[];
  /**
   * For each column that has them, the names of its categories, in the order of their codes. Null
   * where it may have had names that the file has lost.
   */
  readonly categories: ReadonlyMap<number, readonly string[] | null>;
  /** How the library reads a category's code from a number. */
  readonly codeCoercion: Coercion;
  readonly warnings: readonly string[];
}

export function isSplit(node: SourceNode): node is SourceSplit {
  return "feature" in node;
}

export function isIndex(value: number, count: number): boolean {
  return Number.isInteger(value) && value >= 0 && value < count;
}

export function damaged(detail: string, cause?: unknown): SepalError {
  return new SepalError(
    "invalid-model",
    `The model file is cut short or damaged: ${detail}. Copy or save it again.`,
    { cause },
  );
}

export function unsupported(what: string, remedy?: string): SepalError {
  return new SepalError("unsupported", `Sepal cannot import ${what}.${remedy ? ` ${remedy}` : ""}`);
}

/** The nodes that a root leads to, level by level. `nodeAt` refuses a number that it lacks. */
export function nodesFrom(root: number, nodeAt: (id: number) => SourceNode): SourceNode[] {
  const ids = new Set([root]);
  const nodes: SourceNode[] = [];
  for (const id of ids) {
    const node = nodeAt(id);
    nodes.push(node);
    for (const child of isSplit(node) ? node.children : []) {
      if (ids.has(child)) throw damaged("a tree reaches one node by two paths");
      ids.add(child);
    }
  }
  return nodes;
}

/** The link of an objective, given a library's objectives for each link. */
export function linkOf(
  library: string,
  objectives: Readonly<Record<Link, readonly string[]>>,
  name: string,
): Link {
  const found = Object.entries(objectives).find(([, names]) => names.includes(name));
  if (found) return found[0] as Link;
  throw unsupported(
    `${library}'s objective ${show(name)}`,
    `It can import ${Object.values(objectives).flat().join(", ")}.`,
  );
}
