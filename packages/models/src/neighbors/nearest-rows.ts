// What the classifier and the regressor share: their options, the stored rows, and who is near.
import { checkLimit, Matrix, message, SepalError, show } from "@sepal/linalg";
import { type OptionRules, rules } from "@sepal/linalg/options";
import type { Learned } from "../contract/definition.js";
import { checkAccepted, type Features } from "../data/features.js";
import type { Input } from "../data/input.js";
import { matchInput } from "../data/match-input.js";
import { runSync } from "../runtime/drivers.js";
import type { Routine } from "../runtime/job.js";
import { type Algorithm, buildIndex, type Metric, type NeighborIndex } from "./neighbor-index.js";
import { type BatchReader, findNearest } from "./search.js";

export interface KNeighborsOptions {
  /**
   * How many of the nearest training rows count.
   * @default 5
   */
  readonly nNeighbors?: number;
  /**
   * Whether they count alike, or by the inverse of their distance.
   * @default "uniform"
   */
  readonly weights?: "uniform" | "distance";
  /**
   * How distance is measured.
   * @default "euclidean"
   */
  readonly metric?: Metric;
  /**
   * How neighbours are found. It changes the speed, and never the answer.
   * @default "auto"
   */
  readonly algorithm?: Algorithm;
}

/** For each row, its neighbours, nearest first. Of equally near ones the earlier comes first. */
export interface Neighbors {
  /** Indices of training rows. */
  readonly indices: number[][];
  readonly distances: number[][];
}

export interface KNeighborsDetails {
  /** The training rows that are nearest to each row of `X`: by default, `nNeighbors` of them. */
  readonly neighbors: (X: Input, count?: number) => Neighbors;
}

export interface StoredRows {
  /** The training rows, one after another. */
  readonly rows: Float64Array;
}

type NeighborModel = Learned<KNeighborsOptions, StoredRows>;

export function neighborOptions(): OptionRules<KNeighborsOptions> {
  return {
    nNeighbors: [rules.integer(1), 5],
    weights: [rules.oneOf("uniform", "distance"), "uniform"],
    metric: [rules.oneOf("euclidean", "manhattan"), "euclidean"],
    algorithm: [rules.oneOf("auto", "brute", "kdTree", "ballTree"), "auto"],
  };
}

export function storeRows(kind: string, features: Features, nNeighbors: number): Float64Array {
  if (nNeighbors <= features.rows) return features.data.slice();
  throw new SepalError(
    "invalid-option",
    message`${kind}: nNeighbors is ${nNeighbors}, but there are only ${features.rows} training rows. Ask for fewer with ${{ option: "nNeighbors" }}.`,
    { option: "nNeighbors", value: nNeighbors },
  );
}

/** Built on first use and kept beside the state, so that saved files and workers get only the rows. */
const indexes = new WeakMap<StoredRows, NeighborIndex>();

export function* indexOf(
  { state, options, columns }: NeighborModel,
  count = options.nNeighbors,
): Routine<NeighborIndex> {
  let index = indexes.get(state);
  if (!index || index.maxCount < count) {
    const matrix = {
      rows: state.rows.length / columns.length,
      cols: columns.length,
      data: state.rows,
    };
    index = yield* buildIndex(matrix, options.algorithm, options.metric, count);
    indexes.set(state, index);
  }
  return index;
}

function distanceOf(reduced: number, metric: Metric): number {
  return metric === "euclidean" ? Math.sqrt(reduced) : reduced;
}

function neighborsOf(model: NeighborModel, X: Input, count: number): Neighbors {
  const available = model.state.rows.length / model.columns.length;
  if (!Number.isInteger(count) || count < 1 || count > available) {
    throw new SepalError(
      "invalid-option",
      `neighbors: count must be a whole number from 1 to the ${available} training rows, not ${show(count)}.`,
    );
  }
  const features = matchInput(X, model);
  checkAccepted(features, "kNeighbors");
  checkLimit("cells", features.rows * count, "The table of neighbours");
  const indices = new Matrix(features.rows, count);
  const distances = new Matrix(features.rows, count);
  findNearest(runSync(indexOf(model, count)), features, count, (firstQuery, rows, reduced) => {
    indices.data.set(rows, firstQuery * count);
    distances.data.set(
      reduced.map((value) => distanceOf(value, model.options.metric)),
      firstQuery * count,
    );
  });
  return { indices: indices.toArray(), distances: distances.toArray() };
}

export function neighborFinder(model: NeighborModel): KNeighborsDetails["neighbors"] {
  return (X, count = model.options.nNeighbors) => neighborsOf(model, X, count);
}

/** Gets a row, its neighbours, their weights, and the sum of those. */
export type NeighborVisitor = (
  row: number,
  neighbors: Int32Array,
  weights: Float64Array,
  total: number,
) => void;

/** Weighs the neighbours that a search found for a batch of rows, and visits each row. */
export function batchWeigher(
  { nNeighbors, weights: weighting, metric }: Required<KNeighborsOptions>,
  visit: NeighborVisitor,
): BatchReader {
  const neighbors = new Int32Array(nNeighbors);
  const weights = new Float64Array(nNeighbors);
  return (firstQuery, rows, reduced) => {
    for (let first = 0, row = firstQuery; first < rows.length; first += nNeighbors, row++) {
      let total = 0;
      for (let i = 0; i < nNeighbors; i++) {
        // Weights relative to the nearest cannot overflow, and leave only exact matches if there are any.
        const isFull = weighting === "uniform" || reduced[first + i] === reduced[first];
        weights[i] = isFull ? 1 : distanceOf(reduced[first] / reduced[first + i], metric);
        neighbors[i] = rows[first + i];
        total += weights[i];
      }
      visit(row, neighbors, weights, total);
    }
  };
}

export function weighNeighbors(
  model: NeighborModel,
  features: Features,
  visit: NeighborVisitor,
): void {
  const { options } = model;
  findNearest(runSync(indexOf(model)), features, options.nNeighbors, batchWeigher(options, visit));
}

/** Whether saved rows fit their model, given how many targets come with them. */
export function holdsRows(
  { columns, options }: Omit<NeighborModel, "state">,
  rows: Float64Array,
  targets: ArrayLike<number>,
): boolean {
  return targets.length >= options.nNeighbors && rows.length === targets.length * columns.length;
}
