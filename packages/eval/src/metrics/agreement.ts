// Metrics of labels that treat all classes alike.
import { checkOptionNames } from "@sepal/linalg/options";
import { mean, sum } from "../stats/summary.js";
import { labelMetric, type Metric } from "./metric.js";
import { tallyOf } from "./tally.js";

/** The share of rows that are predicted rightly. */
export function accuracy(options: Record<string, never> = {}): Metric {
  checkOptionNames("accuracy", options, []);
  return labelMetric({ name: "accuracy" }, (outcome) => {
    const { correct, actual } = tallyOf(outcome);
    return sum(correct) / sum(actual);
  });
}

/** The mean recall of the classes that have rows, so that a rare class counts as much as any. */
export function balancedAccuracy(options: Record<string, never> = {}): Metric {
  checkOptionNames("balancedAccuracy", options, []);
  return labelMetric({ name: "balancedAccuracy" }, (outcome) => {
    const { correct, actual } = tallyOf(outcome);
    return mean(correct.map((weight, code) => weight / actual[code]));
  });
}

/** The correlation of truth and prediction, from -1 to 1. It is 0 where either never varies. */
export function matthewsCorrelation(options: Record<string, never> = {}): Metric {
  checkOptionNames("matthewsCorrelation", options, []);
  return labelMetric({ name: "matthewsCorrelation" }, (outcome) => {
    const { correct, actual, predicted } = tallyOf(outcome);
    const overlap = (a: number[], b: number[]): number => sum(a.map((x, code) => x * b[code]));
    const variance = (margin: number[]): number => sum(margin) ** 2 - overlap(margin, margin);
    const spread = variance(actual) * variance(predicted);
    const covariance = sum(correct) * sum(actual) - overlap(actual, predicted);
    return spread > 0 ? covariance / Math.sqrt(spread) : 0;
  });
}
