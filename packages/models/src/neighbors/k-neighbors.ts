import { checkLimit, Matrix, SepalError, show } from "@sepal/linalg";
import { rules } from "@sepal/linalg/options";
import { checkAccepted } from "../data/features.js";
import { type Input, matchInput } from "../data/input.js";
import { runSync } from "../runtime/drivers.js";
import type { Routine } from "../runtime/job.js";
import type { LearnedClassifier } from "../tasks/classifier.js";
import { defineClassifier } from "../tasks/classifier.js";
import { type Algorithm, buildIndex, type Metric, type NeighborIndex } from "./neighbor-index.js";
import { findNearest } from "./search.js";

export interface KNeighborsOptions {
  /**
   * How many of the nearest training rows vote.
   * @default 5
   */
  readonly nNeighbors?: number;
  /**
   * Whether votes count alike, or by the inverse of their distance.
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

/** The training rows, one after another, and their classes. */
interface State {
  readonly rows: Float64Array;
  readonly labels: Int32Array;
}

type NeighborModel = LearnedClassifier<KNeighborsOptions, State>;

/** Built on first use and kept beside the state, so that saved files and workers get only the rows. */
const indexes = new WeakMap<State, NeighborIndex>();

function* indexOf(
  { state, options, columns }: NeighborModel,
  count: number,
): Routine<NeighborIndex> {
  let index = indexes.get(state);
  if (!index || index.maxCount < count) {
    const matrix = { rows: state.labels.length, cols: columns.length, data: state.rows };
    index = yield* buildIndex(matrix, options.algorithm, options.metric, count);
    indexes.set(state, index);
  }
  return index;
}

function distanceOf(reduced: number, metric: Metric): number {
  return metric === "euclidean" ? Math.sqrt(reduced) : reduced;
}

function neighborsOf(model: NeighborModel, X: Input, count: number): Neighbors {
  const available = model.state.labels.length;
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

/** Classifies a row by a vote among the training rows that are nearest to it. */
export const kNeighbors = defineClassifier<KNeighborsOptions, State, KNeighborsDetails>({
  kind: "kNeighbors",
  options: {
    nNeighbors: [rules.integer(1), 5],
    weights: [rules.oneOf("uniform", "distance"), "uniform"],
    metric: [rules.oneOf("euclidean", "manhattan"), "euclidean"],
    algorithm: [rules.oneOf("auto", "brute", "kdTree", "ballTree"), "auto"],
  },

  fit({ features, labels }, { nNeighbors }) {
    if (nNeighbors > features.rows) {
      throw new SepalError(
        "invalid-option",
        `kNeighbors: nNeighbors is ${nNeighbors}, but there are only ${features.rows} training rows. Ask for fewer.`,
      );
    }
    return { rows: features.data.slice(), labels: labels.slice() };
  },

  warmUp: (model) => indexOf(model, model.options.nNeighbors),

  predictProba(model, features) {
    const { nNeighbors, weights, metric } = model.options;
    const { labels } = model.state;
    const probabilities = new Matrix(features.rows, model.classes.length);
    const { cols, data: votes } = probabilities;
    findNearest(
      runSync(indexOf(model, nNeighbors)),
      features,
      nNeighbors,
      (firstQuery, rows, reduced) => {
        for (
          let first = 0, at = firstQuery * cols;
          first < rows.length;
          first += nNeighbors, at += cols
        ) {
          let total = 0;
          for (let slot = first; slot < first + nNeighbors; slot++) {
            // Weights relative to the nearest cannot overflow, and leave only exact matches if there are any.
            const isFull = weights === "uniform" || reduced[slot] === reduced[first];
            const vote = isFull ? 1 : distanceOf(reduced[first] / reduced[slot], metric);
            votes[at + labels[rows[slot]]] += vote;
            total += vote;
          }
          for (let code = 0; code < cols; code++) votes[at + code] /= total;
        }
      },
    );
    return probabilities;
  },

  saved: ({ classes, columns, options: { nNeighbors } }) =>
    rules.refined(
      rules.fields<State>({ rows: rules.floats(), labels: rules.indices(classes.length) }),
      `${nNeighbors} or more training rows, each with a label`,
      ({ rows, labels }) =>
        labels.length >= nNeighbors && rows.length === labels.length * columns.length,
    ),

  details: {
    neighbors:
      (model) =>
      (X, count = model.options.nNeighbors) =>
        neighborsOf(model, X, count),
  },
});
