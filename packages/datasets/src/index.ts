export {
  type BreastCancerRow,
  type DiabetesRow,
  type DigitsRow,
  type IrisRow,
  loadBreastCancer,
  loadDiabetes,
  loadDigits,
  loadIris,
  loadWine,
  type WineRow,
} from "./bundled/bundled.js";
export { type EnronRow, enronColumns } from "./enron/columns.js";
export { type FirmOptions, makeFictionalFirm } from "./enron/fictional-firm.js";
export type { Format, ReadOptions } from "./read/read-options.js";
export { readTable } from "./read/read-table.js";
export { type ClassificationOptions, makeClassification } from "./synthetic/make-classification.js";
export type { ColumnSummary } from "./table/describe.js";
export type { AnyRow, Value } from "./table/row.js";
export { type SortOptions, Table, type TableNotes } from "./table/table.js";
