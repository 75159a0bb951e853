import {
  accuracy,
  balancedAccuracy,
  brierScore,
  expectedCost,
  f1,
  logLoss,
  type Scorer,
} from "@sepal/eval";
import { SepalError, show } from "@sepal/linalg";
import type { Label } from "@sepal/models";
import type { GoalFlags } from "../../flags/flags.js";
import { amount, percent, threeDecimals } from "../../render/numbers.js";
import type { Measure, Targeted } from "../task-commands.js";
import { commonestFirst } from "./labels.js";
import { METRIC_TITLES, type MetricName, metricsFor } from "./metrics.js";
import { findPositive } from "./positive.js";

/** The class that `--positive` names or, of two, the one that means yes, or else the rarer. */
function positiveOf({ y, target }: Targeted, { positive }: GoalFlags): Label {
  const classes = commonestFirst(y).reverse();
  if (classes.length === 2 || positive !== undefined)
    return findPositive(classes, target, positive);
  throw new SepalError(
    "invalid-option",
    `${show(target)} has ${classes.length} classes. Name the one to find with --positive.`,
  );
}

function ofOneClass(name: MetricName): Measure {
  return {
    title: METRIC_TITLES[name],
    isOfOneClass: true,
    metric: (problem, flags) => metricsFor(positiveOf(problem, flags))[name],
    format: threeDecimals,
  };
}

function costMetric(problem: Targeted, flags: GoalFlags): Scorer {
  if (flags.cost) return expectedCost({ ...flags.cost, positive: positiveOf(problem, flags) });
  throw new SepalError("invalid-option", "Give the costs with --cost, in place of --metric.");
}

export const CLASS_MEASURES: Record<string, Measure> = {
  accuracy: { title: "accuracy", metric: () => accuracy(), format: percent },
  balancedAccuracy: {
    title: "balanced accuracy",
    metric: () => balancedAccuracy(),
    format: percent,
  },
  macroF1: { title: "macro F1", metric: () => f1({ average: "macro" }), format: threeDecimals },
  logLoss: { title: "log loss", metric: () => logLoss(), format: threeDecimals },
  brierScore: { title: "Brier score", metric: () => brierScore(), format: threeDecimals },
  f1: ofOneClass("f1"),
  f2: ofOneClass("f2"),
  rocAuc: ofOneClass("rocAuc"),
  averagePrecision: ofOneClass("averagePrecision"),
  cost: {
    title: "cost per row",
    isOfOneClass: true,
    metric: costMetric,
    format: (cost) => amount(cost, {}),
  },
};
