export type { FittedLayer } from "./layers.js";
export { type MLPDetails, mlp } from "./mlp.js";
export type { LayerWeights, MLPOptions } from "./mlp-options.js";
