export {
  type ColumnAction,
  type ColumnGroup,
  type ColumnName,
  type ColumnsDetails,
  type ColumnsOptions,
  columns,
} from "./columns.js";
export { type ChainDetails, type PipelineDetails, pipeline } from "./pipeline.js";
export {
  type ThresholdedDetails,
  type ThresholdedOptions,
  thresholded,
} from "./thresholded.js";
