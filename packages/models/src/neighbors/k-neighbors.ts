import { Matrix } from "@sepal/linalg";
import { rules } from "@sepal/linalg/options";
import { defineClassifier } from "../tasks/classifier.js";
import { defineRegressor } from "../tasks/regressor.js";
import {
  holdsRows,
  indexOf,
  type KNeighborsDetails,
  type KNeighborsOptions,
  type NeighborVisitor,
  neighborFinder,
  neighborOptions,
  type StoredRows,
  storeRows,
  weighNeighbors,
} from "./nearest-rows.js";

interface Labelled extends StoredRows {
  readonly labels: Int32Array;
}

interface Valued extends StoredRows {
  readonly targets: Float64Array;
}

export function voteInto(votes: Float64Array, cols: number, labels: Int32Array): NeighborVisitor {
  return (row, neighbors, weights, total) => {
    for (let i = 0; i < neighbors.length; i++)
      votes[row * cols + labels[neighbors[i]]] += weights[i];
    for (let code = 0; code < cols; code++) votes[row * cols + code] /= total;
  };
}

export function averageInto(means: Float64Array, targets: Float64Array): NeighborVisitor {
  return (row, neighbors, weights, total) => {
    // Summing about the nearest target gives just that target where all agree.
    const nearest = targets[neighbors[0]];
    let sum = 0;
    for (let i = 1; i < neighbors.length; i++)
      sum += weights[i] * (targets[neighbors[i]] - nearest);
    means[row] = nearest + sum / total;
  };
}

/** Classifies a row by a vote among the training rows that are nearest to it. */
export const kNeighbors = defineClassifier<KNeighborsOptions, Labelled, KNeighborsDetails>({
  kind: "kNeighbors",
  options: neighborOptions(),
  fit: ({ features, labels }, { nNeighbors }) => ({
    rows: storeRows("kNeighbors", features, nNeighbors),
    labels: labels.slice(),
  }),
  warmUp: indexOf,

  predictProba(model, features) {
    const probabilities = new Matrix(features.rows, model.classes.length);
    weighNeighbors(
      model,
      features,
      voteInto(probabilities.data, model.classes.length, model.state.labels),
    );
    return probabilities;
  },

  saved: (model) =>
    rules.refined(
      rules.fields<Labelled>({ rows: rules.floats(), labels: rules.indices(model.classes.length) }),
      `${model.options.nNeighbors} or more training rows, each with a label`,
      ({ rows, labels }) => holdsRows(model, rows, labels),
    ),
  details: { neighbors: neighborFinder },
});

/** Predicts the mean target of the training rows that are nearest to a row. */
export const kNeighborsRegressor = defineRegressor<KNeighborsOptions, Valued, KNeighborsDetails>({
  kind: "kNeighborsRegressor",
  options: neighborOptions(),
  fit: ({ features, targets }, { nNeighbors }) => ({
    rows: storeRows("kNeighborsRegressor", features, nNeighbors),
    targets: targets.slice(),
  }),
  warmUp: indexOf,

  predict(model, features) {
    const means = new Float64Array(features.rows);
    weighNeighbors(model, features, averageInto(means, model.state.targets));
    return means;
  },

  saved: (model) =>
    rules.refined(
      rules.fields<Valued>({ rows: rules.floats(), targets: rules.floats() }),
      `${model.options.nNeighbors} or more training rows, each with a target`,
      ({ rows, targets }) => holdsRows(model, rows, targets),
    ),
  details: { neighbors: neighborFinder },
});
