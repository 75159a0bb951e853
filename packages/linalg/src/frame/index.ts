export { looseColumnName, looseName } from "./cell/category.js";
export type { ColumnKind, ColumnSchema, Notation, Schema } from "./cell/schema.js";
export { findColumns } from "./find-columns.js";
export {
  type Cell,
  type Column,
  type ColumnHeader,
  cellOf,
  type Frame,
  isFrame,
} from "./frame.js";
export { columnFromCells, columnFromRecords, recordAt, recordKeys } from "./from-cells.js";
export { interleave } from "./interleave.js";
