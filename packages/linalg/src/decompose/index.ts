export {
  type Eigen,
  symmetricEigen,
  symmetricEigenSteps,
  type VectorCount,
} from "./eigen.js";
export { solve } from "./solve.js";
