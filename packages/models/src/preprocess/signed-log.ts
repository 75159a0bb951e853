import { rules } from "@sepal/linalg/options";
import { withValues } from "../data/features.js";
import { defineTransformer } from "../transform/transformer.js";
import { signedLogs } from "./cells.js";
import { usesEach } from "./uses.js";

/** `sign(x) * log(1 + |x|)` for every value, which tames amounts that span many orders of size. */
export const signedLog = defineTransformer<Record<never, never>, null>({
  kind: "signedLog",
  options: {},
  accepts: { gaps: true },
  fit: () => null,
  transform: (_, features) => withValues(features, signedLogs(features)),
  uses: usesEach,
  saved: () => rules.oneOf(null),
});
