// Rules for estimators that hold other estimators.
import { type Rule, rules } from "@sepal/linalg/options";
import type { Label } from "../data/labels.js";
import type { TaskName } from "../data/task.js";
import { Estimator } from "./estimator.js";
import { recordOf } from "./fitted.js";
import { Predictor } from "./predictor.js";

const EXAMPLES = {
  classification: "a classifier such as decisionTree()",
  regression: "a regressor such as ridge()",
};

/** An option that is an estimator: of one task, or of either. */
export function estimatorRule<Kind extends Estimator = Estimator>(task?: TaskName): Rule<Kind> {
  return rules.rule(
    task ? EXAMPLES[task] : Object.values(EXAMPLES).join(", or "),
    (value) => value instanceof Estimator && value.task.name === (task ?? value.task.name),
  );
}

/** A saved inner model, whose outputs must mean what the outer model's do. A fold's may have fewer. */
export function modelRule<Kind extends Predictor = Predictor>(
  outer: object,
  { mayLackClasses = false }: { mayLackClasses?: boolean } = {},
): Rule<Kind> {
  return rules.rule("a model of the same target", (value) => {
    if (!(value instanceof Predictor)) return false;
    const [own, all] = [recordOf(value), outer].map(
      (model): Label[] => Reflect.get(model, "classes") ?? [],
    );
    const isSameSize = mayLackClasses
      ? own.length > 0 === all.length > 0
      : own.length === all.length;
    return isSameSize && own.every((label) => all.includes(label));
  });
}
