// The Iris study: its table, its scaling and its network.
import type { PresetRecipe } from "@sepal/cli";
import { loadIris, Table } from "@sepal/datasets";
import { affine, autoPrepare, type MLPOptions, mlp } from "@sepal/models";

const NETWORK: MLPOptions = {
  hiddenLayerSizes: [8],
  activation: "sigmoid",
  output: "sigmoid",
  weightInit: "normal",
  targetSmoothing: 0.02,
  solver: "sgd",
  batchSize: "full",
  learningRateInit: 0.1,
  maxIter: 5000,
  momentum: 0,
  alpha: 0,
  shuffle: false,
  nIterNoChange: null,
};

export const STUDY: PresetRecipe = {
  // autoPrepare changes nothing in Iris. It lets the model take a row with a missing value.
  steps: [autoPrepare({ warnOfDropped: false }), affine({ scale: 0.99 / 8, offset: 0.01 })],
  factory: mlp,
  defaults: NETWORK,
  listsPredictions: true,
};

export function irisTable(): Table {
  return new Table(loadIris());
}
