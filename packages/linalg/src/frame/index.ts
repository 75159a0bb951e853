export { findColumns, looseName } from "./find-columns.js";
export {
  type Cell,
  type Column,
  type ColumnHeader,
  type ColumnKind,
  cellOf,
  type Frame,
  isFrame,
} from "./frame.js";
export { columnFromCells, columnFromRecords, recordKeys } from "./from-cells.js";
