// Classes and numbers as one thing: the mean label is a share of the positive class, or a mean value.
import type { Label } from "@sepal/models";
import type { About } from "../report.js";

export function asNumber({ positive }: About, label: Label): number {
  return Number(positive === null ? label : label === positive);
}

/** Its mean is the share of wrong answers, or the mean distance from the truth. */
export function errorOf({ positive }: About, truth: Label, predicted: Label): number {
  return positive === null
    ? Math.abs(Number(truth) - Number(predicted))
    : Number(truth !== predicted);
}
