// `@sepal/models/testing`: the conformance suite, for any test runner in Node.

import { pipeline } from "../compose/pipeline.js";
import { answerChecks } from "../conformance/answer-checks.js";
import type { Check, ConformanceOptions } from "../conformance/check.js";
import { estimatorChecks } from "../conformance/estimator-checks.js";
import { TASK_CHECKS } from "../conformance/task-checks.js";
import { transformerChecks } from "../conformance/transformer-checks.js";
import type { Estimator } from "../contract/estimator.js";
import { ridge } from "../linear/linear-regression.js";
import { autoPrepare } from "../preprocess/auto-prepare.js";
import { Transformer } from "../transform/transformer.js";

export type { Check, ConformanceOptions };

/** The checks that every built-in estimator and transformer passes, for this spec. */
export function conformanceChecks(
  spec: Estimator | Transformer,
  options: ConformanceOptions = {},
): Check[] {
  if (spec instanceof Transformer) {
    // A step compiles as part of a model. Every output counts in this one's answer.
    const model = pipeline(spec, autoPrepare({ standardize: true }), ridge());
    return [...transformerChecks(spec, options), ...answerChecks(model, options)];
  }
  return [
    ...estimatorChecks(spec, options),
    ...answerChecks(spec, options),
    ...TASK_CHECKS[spec.task.name](spec as never, options),
  ];
}
