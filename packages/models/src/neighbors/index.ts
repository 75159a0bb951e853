export { kNeighbors, kNeighborsRegressor } from "./k-neighbors.js";
export type { KNeighborsDetails, KNeighborsOptions, Neighbors } from "./nearest-rows.js";
