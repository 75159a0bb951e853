import * as baseline from "../baseline/index.js";
import * as bayes from "../bayes/index.js";
import * as boosting from "../boosting/index.js";
import { columnTransformer } from "../compose/columns.js";
import * as compose from "../compose/index.js";
import { chain, estimatorPipeline } from "../compose/pipeline.js";
import type { AnyFactory } from "../contract/fitted.js";
import * as ensemble from "../ensemble/index.js";
import * as linear from "../linear/index.js";
import * as neighbors from "../neighbors/index.js";
import * as neural from "../neural/index.js";
import * as preprocess from "../preprocess/index.js";
import * as stacked from "../stacked/index.js";
import * as tabular from "../tabular/index.js";
import * as tree from "../tree/index.js";

const FAMILIES = [
  baseline,
  bayes,
  boosting,
  compose,
  ensemble,
  linear,
  neighbors,
  neural,
  preprocess,
  stacked,
  tabular,
  tree,
];

/** Every estimator that a saved file or a worker knows without being told. */
export const BUILT_IN: readonly AnyFactory[] = [
  ...FAMILIES.flatMap((family) => Object.values(family)).filter((value) => "definition" in value),
  // `pipeline` and `columns` make these.
  chain,
  estimatorPipeline,
  columnTransformer,
];
