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
import type { MetricName } from "../metric-names.js";

type RankingName = "rocAuc" | "averagePrecision";
export type Metrics = Record<Exclude<MetricName, RankingName>, Metric> &
  Record<RankingName, Metric<Scores>>;
export type AnyMetric = Metrics[MetricName];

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
