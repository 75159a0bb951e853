import { SepalError, showList } from "@sepal/linalg";
import { type Rule, rules } from "@sepal/linalg/options";
import type { EncodedLabels } from "../data/labels.js";
import { checkSomeWeight } from "../data/training-set.js";

/** "balanced", or a weight for each label as `String(label)` spells it. Others weigh 1. */
export type ClassWeight = "balanced" | Readonly<Record<string, number>>;

export interface ClassWeightOption {
  /**
   * Multiplies each row's weight by its class's. "balanced" gives every class the same total, and
   * an object such as `{ fraud: 10 }` sets weights by label.
   * @default null
   */
  readonly classWeight?: ClassWeight | null;
}

const HUGE_WEIGHT = 1e200;

type WeightedLabels = EncodedLabels & { readonly weights?: Float64Array };

export function classWeightRule(): Rule<ClassWeight | null> {
  return rules.either(rules.oneOf("balanced", null), rules.mapOf(rules.nonNegative()));
}

/** The total weight of each class. */
export function classTotals({ classes, labels, weights }: WeightedLabels): Float64Array {
  const totals = new Float64Array(classes.length);
  for (let row = 0; row < labels.length; row++) totals[labels[row]] += weights ? weights[row] : 1;
  return totals;
}

function classFactors(data: WeightedLabels, classWeight: ClassWeight): ArrayLike<number> {
  if (classWeight === "balanced") {
    const totals = classTotals(data);
    const share = totals.reduce((sum, total) => sum + total) / totals.length;
    return totals.map((total) => (total > 0 ? share / total : 0));
  }
  const given = new Map(Object.entries(classWeight));
  const names = data.classes.map(String);
  const unknown = [...given.keys()].filter((name) => !names.includes(name));
  // A fold may lack a class, so a spare name is a mistake only if some class goes without a weight.
  if (unknown.length > 0 && names.some((name) => !given.has(name))) {
    throw new SepalError(
      "invalid-option",
      `classWeight names ${showList(unknown)}, but the classes are ${showList(data.classes)}.`,
      { option: "classWeight", value: classWeight },
    );
  }
  return names.map((name) => given.get(name) ?? 1);
}

/** A copy, scaled down if totals and products of the weights could overflow. */
function withHeadroom(weights: Float64Array): Float64Array {
  const largest = weights.reduce((most, weight) => Math.max(most, weight));
  return largest < HUGE_WEIGHT ? weights.slice() : weights.map((weight) => weight / largest);
}

/** Each row's weight times its class's, where the options give classes weights. */
export function weighByClass(
  data: WeightedLabels,
  { classWeight }: ClassWeightOption,
): Float64Array | undefined {
  if (!classWeight) return undefined;
  const { labels } = data;
  const weights = data.weights
    ? withHeadroom(data.weights)
    : new Float64Array(labels.length).fill(1);
  const factors = classFactors({ ...data, weights }, classWeight);
  for (let row = 0; row < labels.length; row++) weights[row] *= factors[labels[row]];
  return checkSomeWeight(weights);
}
