import {
  accuracy,
  averagePrecision,
  balancedAccuracy,
  f1,
  fBeta,
  type Metric,
  precision,
  recall,
  rocAuc,
  type Scores,
} from "@sepal/eval";
import type { Label } from "@sepal/models";

/** The metrics of two classes, as the commands spell them. */
export const METRIC_TITLES = {
  precision: "precision",
  recall: "recall",
  f1: "F1",
  f2: "F2",
  accuracy: "accuracy",
  balancedAccuracy: "balanced accuracy",
  rocAuc: "ROC AUC",
  averagePrecision: "average precision",
} as const;

export type MetricName = keyof typeof METRIC_TITLES;

type RankingName = "rocAuc" | "averagePrecision";
export type Metrics = Record<Exclude<MetricName, RankingName>, Metric> &
  Record<RankingName, Metric<Scores>>;

export function isMetricName(name: string): name is MetricName {
  return Object.hasOwn(METRIC_TITLES, name);
}

export function metricsFor(positive: Label): Metrics {
  return {
    precision: precision({ positive }),
    recall: recall({ positive }),
    f1: f1({ positive }),
    f2: fBeta({ beta: 2, positive }),
    accuracy: accuracy(),
    balancedAccuracy: balancedAccuracy(),
    rocAuc: rocAuc({ positive }),
    averagePrecision: averagePrecision({ positive }),
  };
}
