// What the replay adds to a report's JSON, as `replay` and `study`.
import type { Counts, Difference, RangedCounts } from "@sepal/cli/report";
import type { ModelKind, Options, Scaling } from "../study/published-models.js";

export interface PrecisionRecall {
  readonly precision: number;
  readonly recall: number;
}

export interface Run extends Counts {
  readonly id: string;
  readonly group: string;
  readonly model: ModelKind;
  readonly options: Options;
  readonly features: readonly string[];
  readonly scaling: Scaling;
  readonly published?: PrecisionRecall;
}

export interface ReplayedStudy {
  readonly isPublished: boolean;
  readonly groups: { readonly title: string; readonly sweeps?: string }[];
  /** The model that the study settled on. */
  readonly chosen: RangedCounts & { readonly id: string; readonly model: ModelKind };
  readonly ratio: RatioEffect;
  readonly grids: GridResult[];
  readonly shortcuts: Shortcut[];
}

export interface RatioEffect {
  readonly name: string;
  /** Whether the runs with it differ in their scaling too. */
  readonly isRescaled: boolean;
  readonly changes: {
    readonly model: ModelKind;
    readonly f1Without: number;
    readonly f1With: number;
  }[];
}

export interface Winner extends Counts {
  readonly options: Options;
}

export interface GridResult {
  readonly model: ModelKind;
  readonly candidates: number;
  readonly byAccuracy: Winner & { readonly ties: number };
  readonly byF1: Winner & { readonly ties: number };
  readonly published?: PrecisionRecall & { readonly options: Options };
}

export interface Shortcut {
  readonly title: string;
  readonly remedy: string;
  readonly taken: Counts;
  readonly avoided: Counts;
  /** In F1. */
  readonly inflation: Difference;
}
