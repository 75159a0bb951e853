import type { Estimator, Transformer } from "@sepal/models";
import { boosting } from "./boosting.js";
import { compose } from "./compose.js";
import { dense } from "./dense.js";
import { neighbors } from "./neighbors.js";
import { preprocess } from "./preprocess.js";
import { simple } from "./simple.js";
import { stacked } from "./stacked.js";
import { tabular } from "./tabular.js";
import { trees } from "./trees.js";

/** One or more specs of every kind, for the conformance suite and the fixtures of saved models. */
export const specs: Record<string, Estimator | Transformer> = {
  ...simple,
  ...compose,
  ...trees,
  ...stacked,
  ...boosting,
  ...dense,
  ...tabular,
  ...neighbors,
  ...preprocess,
};
