// The columns that a sweep reads, and the planes that it makes of each.
import { featureOf, isCategorical, isLeaf, nodeCount, type Tree } from "../../format/tree.js";
import { MAX_RANK, STEP_CATEGORIES } from "./sweep.wasm.js";

/** The thresholds that one plane tells apart, as bytes from -128 to 126. */
const PLANE_THRESHOLDS = 255;

/** A plane's number is known only once all planes are. */
export interface Plane {
  readonly centre: number;
  index: number;
}

/** A column, read as numbers or as categories. */
export class Input {
  readonly column: number;
  /** Sorted and distinct. Absent for categories. */
  readonly thresholds?: Float64Array;
  /** By `centre << 1 | missingRight`. */
  readonly planes = new Map<number, Plane>();
  readonly #ranks = new Map<number, number>();

  constructor(column: number, thresholds?: ReadonlySet<number>) {
    this.column = column;
    this.thresholds = thresholds && Float64Array.from(thresholds).sort();
    for (const [rank, threshold] of this.thresholds?.entries() ?? [])
      this.#ranks.set(threshold, rank);
  }

  /** A value is above a threshold if its rank is above this. With none, only a missing one can be. */
  rankOf(threshold?: number): number {
    return threshold === undefined ? MAX_RANK : (this.#ranks.get(threshold) as number);
  }

  planeOfRank(rank: number, missingRight: boolean): Plane {
    return this.#plane(rank - (rank % PLANE_THRESHOLDS) + 128, missingRight);
  }

  planeOfCategories(first: number): Plane {
    return this.#plane(first + STEP_CATEGORIES / 2, false);
  }

  #plane(centre: number, missingRight: boolean): Plane {
    const key = (centre << 1) | Number(missingRight);
    if (!this.planes.has(key)) this.planes.set(key, { centre, index: 0 });
    return this.planes.get(key) as Plane;
  }
}

export function inputKey(tree: Tree, split: number): number {
  return (featureOf(tree, split) << 1) | Number(isCategorical(tree, split));
}

export function inputsOf(trees: readonly Tree[]): Map<number, Input> {
  const thresholds = new Map<number, Set<number>>();
  for (const tree of trees) {
    for (let node = 0; node < nodeCount(tree); node++) {
      if (isLeaf(tree, node)) continue;
      const key = inputKey(tree, node);
      thresholds.set(key, (thresholds.get(key) ?? new Set<number>()).add(tree.thresholds[node]));
    }
  }
  return new Map(
    Array.from(thresholds, ([key, own]) => [key, new Input(key >> 1, key & 1 ? undefined : own)]),
  );
}

/** Numbers the planes, and writes the `Input`s and `Plane`s of `layout.as.ts`. */
export function layOutInputs(inputs: readonly Input[]): {
  inputs: Int32Array;
  thresholds: Float64Array;
  planeCount: number;
} {
  const words: number[] = [];
  const padded: number[] = [];
  let planeCount = 0;
  for (const { column, thresholds, planes } of inputs) {
    const count = thresholds ? 2 ** (32 - Math.clz32(thresholds.length)) : 0;
    words.push(column, thresholds ? padded.length : -1, count, planes.size);
    for (let at = 0; at < count; at++) padded.push(thresholds?.[at] ?? Number.POSITIVE_INFINITY);
    for (const [key, plane] of planes) {
      plane.index = planeCount++;
      words.push(plane.centre, key & 1);
    }
  }
  return { inputs: Int32Array.from(words), thresholds: Float64Array.from(padded), planeCount };
}
