export {
  type KNeighborsDetails,
  type KNeighborsOptions,
  kNeighbors,
  type Neighbors,
} from "./k-neighbors.js";
