// Apart from the metrics, so that `--help` need not load them.

/** What `--metric` can name, as the report spells it. */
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
