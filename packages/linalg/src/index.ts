export {
  type Eigen,
  symmetricEigen,
  symmetricEigenSteps,
  type VectorCount,
} from "./decompose/eigen.js";
export { solve } from "./decompose/solve.js";
export { add, divide, mapCells, multiply, type Operand, subtract } from "./elementwise.js";
export { type ErrorCode, SepalError } from "./error.js";
export { findColumns, looseName } from "./frame/find-columns.js";
export {
  type Cell,
  type Column,
  type ColumnHeader,
  type ColumnKind,
  cellOf,
  type Frame,
  isFrame,
} from "./frame/frame.js";
export { columnFromCells, columnFromRecords, recordKeys } from "./frame/from-cells.js";
export { checkLimit, checkTableSize, limits } from "./limits.js";
export { Matrix, type MatrixData, rowLength } from "./matrix.js";
export { type MatmulOptions, matmul } from "./product/matmul.js";
export { type ChoiceOptions, Random } from "./random.js";
export {
  type Axis,
  argMax,
  argMin,
  max,
  mean,
  min,
  type Reduction,
  sum,
  variance,
} from "./reduce.js";
export { selectColumns, selectRows } from "./select.js";
export { compareText, printable, show, showList } from "./text.js";
export { transpose } from "./transpose.js";
