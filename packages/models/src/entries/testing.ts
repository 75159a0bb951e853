// `@sepal/models/testing`: the conformance suite, for any test runner in Node.
import type { Check, ConformanceOptions } from "../conformance/check.js";
import { estimatorChecks } from "../conformance/estimator-checks.js";
import { TASK_CHECKS } from "../conformance/task-checks.js";
import { transformerChecks } from "../conformance/transformer-checks.js";
import type { Estimator } from "../contract/estimator.js";
import { Transformer } from "../transform/transformer.js";

export type { Check, ConformanceOptions };

/** The checks that every built-in estimator and transformer passes, for this spec. */
export function conformanceChecks(
  spec: Estimator | Transformer,
  options: ConformanceOptions = {},
): Check[] {
  if (spec instanceof Transformer) return transformerChecks(spec, options);
  return [
    ...estimatorChecks(spec, options),
    ...TASK_CHECKS[spec.task.name](spec as never, options),
  ];
}
