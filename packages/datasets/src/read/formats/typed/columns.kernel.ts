export { startCache } from "../../cells/text-cache.as";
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
export { unpackLz4, unpackLz4Frame } from "./unpack/lz4.as";
export { unpackSnappy } from "./unpack/snappy.as";
export { unpackZstd } from "./unpack/zstd.as";
