import { type OptionRules, resolveOptions, rules } from "@sepal/linalg/options";
import { sum } from "../stats/summary.js";
import { positiveCode } from "./class-outcome.js";
import { labelMetric, type Metric, POSITIVE_RULE, type PositiveOption } from "./metric.js";
import { tallyOf } from "./tally.js";

export interface CostOptions extends PositiveOption {
  /** What it costs to pass over a row of the positive class. */
  readonly miss: number;
  /** What it costs to flag any other row. */
  readonly falseAlarm: number;
}

const RULES: OptionRules<CostOptions> = {
  miss: [rules.nonNegative()],
  falseAlarm: [rules.nonNegative()],
  positive: POSITIVE_RULE,
};

/** The mean cost of a row's mistake, in the unit of the two costs. Lower is better. */
export function expectedCost(options: CostOptions): Metric {
  const { miss, falseAlarm, positive } = resolveOptions("expectedCost", RULES, options);
  return labelMetric({ name: "expectedCost", higherIsBetter: false, positive }, (outcome) => {
    const { actual, predicted, correct } = tallyOf(outcome);
    const code = positiveCode("expectedCost", outcome, positive);
    if (code < 0) return 0;
    return (
      (miss * (actual[code] - correct[code]) + falseAlarm * (predicted[code] - correct[code])) /
      sum(actual)
    );
  });
}
