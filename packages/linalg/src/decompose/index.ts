export { type Cholesky, choleskySolve, choleskySolveSteps, choleskySteps } from "./cholesky.js";
export {
  type Eigen,
  symmetricEigen,
  symmetricEigenSteps,
  type VectorCount,
} from "./eigen.js";
export { solve } from "./solve.js";
export { combine, dot } from "./vectors.js";
