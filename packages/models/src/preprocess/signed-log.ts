import { withValues } from "../contract/features.js";
import * as rules from "../contract/rules.js";
import { defineTransformer } from "../contract/transformer.js";

/** `sign(x) * log(1 + |x|)` for every value, which tames amounts that span many orders of size. */
export const signedLog = defineTransformer<Record<never, never>, null>({
  kind: "signedLog",
  options: {},
  accepts: { gaps: true },
  fit: () => null,
  transform(_, features) {
    const { data } = features;
    const values = new Float64Array(data.length);
    for (let cell = 0; cell < data.length; cell++) {
      values[cell] = Math.sign(data[cell]) * Math.log1p(Math.abs(data[cell]));
    }
    return withValues(features, values);
  },
  saved: () => rules.oneOf(null),
});
