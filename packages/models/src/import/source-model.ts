// What a reader makes of its library's file. The rest of the import knows no library.
import { SepalError, show } from "@sepal/linalg";
import type { Coercion } from "../boosting/coercion.js";
import type { Label } from "../data/labels.js";
import type { Tree } from "../tree/format/tree.js";

export interface SourceTree {
  /** Without its sets. Its output is the class whose score it adds to, or 0 where there is one score. */
  readonly tree: Tree;
  /** For each categorical split, the codes that go right. */
  readonly codes: ReadonlyMap<number, readonly number[]>;
  readonly gains: Float64Array;
  /** 1 for each split where 0 goes as a missing value does, whatever the threshold. */
  readonly zeroIsMissing: Uint8Array;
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
  /** For each column, whether it may have held booleans. */
  readonly mayBeBoolean: readonly boolean[];
  /** How the library reads a category's code from a number. */
  readonly codeCoercion: Coercion;
  /** A number that stands for a missing value in every column, once rounded to float32. */
  readonly missing?: number;
  /** The labels of class 0, class 1 and so on, where the file has them. */
  readonly classes?: readonly Label[];
  readonly warnings: readonly string[];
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
