import type { ReadFlags } from "@sepal/cli";
import type { TableFlags } from "./study/any-table.js";
import type { MetricName } from "./study/metrics.js";

export interface Flags extends ReadFlags, Partial<TableFlags> {
  readonly data?: string;
  readonly download?: boolean;
  readonly sample?: boolean;
  readonly folds?: number;
  readonly seed: number;
  readonly metric?: MetricName;
  readonly threads?: number;
  readonly out: string;
  readonly scores?: string;
  readonly saveModel?: string;
  readonly json?: boolean;
}
