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
export { selectColumns, selectRows } from "./select.js";
export { compareText, printable, show, showList } from "./text.js";
