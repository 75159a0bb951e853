// Rules for estimators that hold other estimators.
import { Classifier } from "./classifier.js";
import type { Label } from "./labels.js";
import { Model } from "./model.js";
import { type Rule, rule } from "./rules.js";
import { FittedTransformer, Transformer } from "./transformer.js";

export function classifierRule(): Rule<Classifier> {
  return rule("a classifier such as decisionTree()", (value) => value instanceof Classifier);
}

export function transformerRule(): Rule<Transformer> {
  return rule("a transformer such as standardScaler()", (value) => value instanceof Transformer);
}

/** A saved inner model, whose probabilities must line up with the outer model's classes. */
export function modelRule(classes: readonly Label[]): Rule<Model> {
  return rule(
    "a model of the same classes",
    (value) =>
      value instanceof Model &&
      value.classes.length === classes.length &&
      value.classes.every((label, code) => label === classes[code]),
  );
}

export function fittedTransformerRule(): Rule<FittedTransformer> {
  return rule("a fitted transformer", (value) => value instanceof FittedTransformer);
}
