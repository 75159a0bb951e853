export type { FittedLayer } from "../dense/layers.js";
export { type MLPDetails, mlp } from "./mlp.js";
export type { LayerWeights, MLPOptions } from "./mlp-options.js";
