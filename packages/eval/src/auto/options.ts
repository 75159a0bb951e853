import { type OptionRules, rules } from "@sepal/linalg/options";
import type { MetricLike } from "../metrics/metric.js";
import { searchRules } from "../search/search.js";
import { SEED_RULE } from "../split/splitter.js";
import type { CrossValidator } from "../validate/splits.js";

export const EFFORTS = ["quick", "standard", "best"] as const;

export type Effort = (typeof EFFORTS)[number];

export interface AutoOptions {
  /**
   * How much work to do. It follows from the table's shape, and never from the clock.
   * @default "standard"
   */
  readonly effort?: Effort;
  /**
   * What to estimate and to tune for. A metric of labels, such as `expectedCost`, sets a threshold.
   * @default logLoss(), or rmse() for a regressor
   */
  readonly metric?: MetricLike | null;
  /**
   * A splitter of two or more splits, such as `timeSeriesSplit()`, or a number of shuffled folds.
   * @default null: as many as suit the effort and the table
   */
  readonly cv?: CrossValidator | null;
  /**
   * Decides the folds and the members' random draws.
   * @default 0
   */
  readonly seed?: number;
  /**
   * The seconds after which it gives the best model so far. The result then depends on the machine.
   * @default null
   */
  readonly timeLimit?: number | null;
  /**
   * Whether it may try nearest neighbours, whose saved model holds every training row.
   * @default false
   */
  readonly mayStoreRows?: boolean;
}

export const AUTO_RULES: OptionRules<AutoOptions> = {
  effort: [rules.oneOf(...EFFORTS), "standard"],
  metric: searchRules().metric,
  cv: [searchRules().cv[0], null],
  seed: SEED_RULE,
  timeLimit: [rules.orNull(rules.positive()), null],
  mayStoreRows: [rules.flag(), false],
};
