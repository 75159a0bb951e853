export { type Cholesky, choleskySolveSteps, choleskySteps } from "./cholesky.js";
export { choleskyRow, choleskySubstitute } from "./cholesky-rows.js";
export {
  type Eigen,
  symmetricEigen,
  symmetricEigenSteps,
  type VectorCount,
} from "./eigen.js";
export { solve } from "./solve.js";
export { combine, dot } from "./vectors.js";
