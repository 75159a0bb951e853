import { SepalError } from "@sepal/linalg";
import { checkOptionNames, rules } from "@sepal/linalg/options";
import type { Groups, Label } from "@sepal/models";
import { checkIsArray } from "@sepal/models/internal";

/** Row indices to learn from, and row indices to score on. */
export interface Split {
  readonly train: Int32Array;
  readonly test: Int32Array;
}

export interface SplitOptions {
  /**
   * Rows of one group stay on one side of a split, where the splitter is one that uses groups.
   * @default none
   */
  readonly groups?: Groups;
}

/** A way to divide rows. Any object of this shape serves as `cv`. */
export interface Splitter {
  /** How many splits `split` yields. */
  readonly nSplits: number;
  /** False where `groups` has no effect, so that passing them can be warned of. */
  readonly usesGroups?: boolean;
  split(y: ArrayLike<Label>, options?: SplitOptions): Iterable<Split>;
}

export interface SeedOption {
  /**
   * The same seed gives the same rows as scikit-learn's `random_state`.
   * @default 0
   */
  readonly seed?: number;
}

export const SEED_RULE = [rules.seed(), 0] as const;

export function checkOnePerLabel(values: ArrayLike<unknown>, name: string, rows: number): void {
  if (values?.length === rows) return;
  throw new SepalError(
    "shape-mismatch",
    `There are ${rows} labels, but ${name} has ${values?.length ?? "no"} values.`,
  );
}

/** A frozen splitter whose arguments are checked. */
export function splitterFrom(
  { nSplits, usesGroups = false }: Omit<Splitter, "split">,
  splits: (y: ArrayLike<Label>, groups?: Groups) => Iterable<Split>,
): Splitter {
  return Object.freeze({
    nSplits,
    usesGroups,
    split(y: ArrayLike<Label>, options: SplitOptions = {}): Iterable<Split> {
      checkIsArray(y, "y");
      checkOptionNames("split", options, ["groups"]);
      if (options.groups) checkOnePerLabel(options.groups, "groups", y.length);
      return splits(y, options.groups);
    },
  });
}
