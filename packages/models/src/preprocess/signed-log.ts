import { rules } from "@sepal/linalg/options";
import { withValues } from "../data/features.js";
import { defineTransformer } from "../transform/transformer.js";
import { kernel } from "./signed-log.wasm.js";
import { usesEach } from "./uses.js";

/** Even, and few enough to stay in the cache. */
const BLOCK_CELLS = 4096;

/** `sign(x) * log(1 + |x|)` for every value, which tames amounts that span many orders of size. */
export const signedLog = defineTransformer<Record<never, never>, null>({
  kind: "signedLog",
  options: {},
  accepts: { gaps: true },
  fit: () => null,
  transform(_, features) {
    const { data } = features;
    const values = new Float64Array(data.length);
    kernel.run((workspace) => {
      const block = workspace.allocate(BLOCK_CELLS * 8);
      for (let start = 0; start < data.length; start += BLOCK_CELLS) {
        const count = Math.min(BLOCK_CELLS, data.length - start);
        workspace.f64.set(data.subarray(start, start + count), block / 8);
        workspace.exports.signedLogs(block, count);
        values.set(workspace.f64.subarray(block / 8, block / 8 + count), start);
      }
    });
    return withValues(features, values);
  },
  uses: usesEach,
  saved: () => rules.oneOf(null),
});
