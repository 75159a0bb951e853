export type { FittedLayer } from "../dense/layers.js";
export { mlp } from "./mlp.js";
export type { LayerWeights, MLPOptions, MLPRegressorOptions } from "./mlp-options.js";
export { mlpRegressor } from "./mlp-regressor.js";
export type { MLPDetails } from "./network-model.js";
