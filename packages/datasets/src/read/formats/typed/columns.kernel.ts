// Decodes the columns of Parquet and Arrow. hyparquet and Flechette make a JavaScript value of each
// cell, which takes five times as long as pandas, or more.
export { startCache } from "../../cells/text-cache.as";
export { unpackLz4, unpackLz4Frame } from "./lz4.as";
export {
  FLOATING,
  lookUp,
  markMissing,
  SIGNED,
  spread,
  UNSIGNED,
  unpackRuns,
  widen,
} from "./numbers.as";
export {
  codeSpans,
  mayRepeat,
  spansByOffsets,
  spansByViews,
  spansInSequence,
  VIEW_BYTES,
} from "./spans.as";
