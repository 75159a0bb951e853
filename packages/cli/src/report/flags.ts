import type { GoalFlags } from "../flags/flags.js";
import type { ReadFlags } from "../flags/read-flags.js";
import type { ReportInput } from "./input/input.js";
import type { TableFlags } from "./input/table-input.js";

export interface ReportFlags extends ReadFlags, GoalFlags, Partial<TableFlags> {
  readonly data?: string;
  readonly folds?: number;
  readonly seed: number;
  readonly load?: string;
  readonly threads?: number;
  readonly queue?: string;
  readonly out: string;
  readonly scores?: string;
  readonly saveModel?: string;
  readonly force?: boolean;
  readonly json?: boolean;
  readonly brief?: boolean;
}

/** What a program about one table adds to the command. */
export interface ReportPreset {
  /** What to report on without `--target`, and the file that it was read from. */
  load(flags: ReportFlags): Promise<{ input: ReportInput; path?: string }>;
  /** Keys that the JSON has where no supplement gives them. */
  readonly json: object;
}
