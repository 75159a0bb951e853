import type { Effort } from "@sepal/eval";
import type { TaskName } from "@sepal/models";
import type { ReadFlags } from "./read-flags.js";
import type { Setting } from "./settings.js";
import type { SplitFlags } from "./shared.js";

/** What every command takes. */
export interface CommonFlags extends ReadFlags {
  readonly data?: string;
  readonly threads?: number;
  readonly json?: boolean;
}

/** What the commands that learn take. */
export interface ProblemFlags extends CommonFlags, SplitFlags {
  readonly queue?: string;
  readonly target?: string;
  readonly task?: TaskName;
  readonly drop?: readonly string[];
  readonly seed: number;
}

/** What models are chosen and ranked by. */
export interface GoalFlags {
  readonly metric?: string;
  readonly cost?: { readonly miss: number; readonly falseAlarm: number };
  readonly positive?: string;
  readonly effort?: Effort;
}

export interface TrainFlags extends ProblemFlags, GoalFlags {
  readonly timeLimit?: number;
  readonly model?: string;
  readonly set?: readonly Setting[];
  readonly epochs?: number;
  readonly learningRate?: number;
  readonly hidden?: readonly number[];
  readonly cv?: number;
  readonly brief?: boolean;
  readonly out?: string;
  readonly force?: boolean;
}

export interface CompareFlags extends ProblemFlags, GoalFlags {
  readonly model?: readonly string[];
  readonly cv?: number;
  readonly maxRows: number;
}

export interface TestFlags extends CommonFlags {
  readonly load?: string;
  readonly target?: string;
}

export interface PredictFlags extends CommonFlags {
  readonly load?: string;
  readonly keep?: readonly string[];
  readonly out?: string;
  readonly force?: boolean;
}
