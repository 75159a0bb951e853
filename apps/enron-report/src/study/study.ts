// The shapes in which the published study is described.
import type { Grid } from "@sepal/eval";
import type { PrecisionRecall } from "../replay/results.js";
import type { ModelKind, Options, Scaling } from "./published-models.js";

/** An earlier analysis, to be run again as it was described. */
export interface Study {
  /** Whether the published figures are of this table. If not, none is shown. */
  readonly isPublished: boolean;
  /** Rows with none of these features are scored by no run, nor by the honest estimate. */
  readonly features: readonly string[];
  /** A derived feature. The runs that have it repeat, in order, those of the group `against`. */
  readonly ratio: Readonly<Record<"name" | "of" | "to" | "against", string>>;
  readonly rankings: readonly ReplayedRanking[];
  readonly groups: readonly RunGroup[];
  /** The run that the study settled on. */
  readonly chosen: string;
  readonly grids: readonly ReplayedGrid[];
  /** Grids are searched on this many folds of what is left when this share is set aside. */
  readonly gridSplit: { readonly testSize: number; readonly folds: number };
  readonly shortcuts: readonly ReplayedShortcut[];
}

export interface ReplayedRanking {
  readonly title: string;
  readonly features: readonly string[];
  readonly dropRows: readonly string[];
  readonly publishedImportances: Readonly<Record<string, number>>;
}

export interface RunGroup {
  readonly title: string;
  readonly features: readonly string[];
  readonly scaling: Scaling;
  /** The option that its runs vary, if they are a sweep. */
  readonly sweeps?: string;
  readonly runs: readonly ReplayedRun[];
}

interface ReplayedRun {
  readonly id: string;
  readonly model: ModelKind;
  readonly options?: Options;
  readonly published?: PrecisionRecall;
}

export interface ReplayedGrid {
  readonly model: ModelKind;
  readonly grid: Grid;
  readonly publishedWinner: Options;
  /** The run that scored that winner. */
  readonly publishedRun: string;
}

/** A run of the study, or one of its models made more carefully. */
export type Variant =
  | { readonly run: string }
  | { readonly model: ModelKind; readonly best: number; readonly of: readonly string[] }
  | { readonly bestOf: readonly string[] };

export interface ReplayedShortcut {
  readonly title: string;
  readonly remedy: string;
  readonly taken: Variant;
  readonly avoided: Variant;
}
