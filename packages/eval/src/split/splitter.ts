import { SepalError, show } from "@sepal/linalg";
import type { Label } from "@sepal/models";
import { checkOptionNames, rules } from "@sepal/models/contract";

/** Row indices to learn from, and row indices to score on. */
export interface Split {
  readonly train: Int32Array;
  readonly test: Int32Array;
}

/** For each row, the patient, customer or site that it belongs to. */
export type Groups = ArrayLike<string | number | boolean>;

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

export function checkIsArray(values: unknown, name: string): void {
  if (Array.isArray(values) || ArrayBuffer.isView(values)) return;
  throw new SepalError("invalid-input", `${name} must be an array, not ${show(values)}.`);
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

/** The indices from `start` up to `end`. */
export function range(start: number, end: number): Int32Array {
  const indices = new Int32Array(end - start);
  for (let i = 0; i < indices.length; i++) indices[i] = start + i;
  return indices;
}

/** The values at some rows. */
export function pick<Value>(values: ArrayLike<Value>, rows: ArrayLike<number>): Value[] {
  const picked = new Array<Value>(rows.length);
  for (let i = 0; i < rows.length; i++) picked[i] = values[rows[i]];
  return picked;
}

/** The numbers at some rows, in an array of the same type. */
export function gather<Values extends Int32Array | Float64Array>(
  values: Values,
  rows: Int32Array,
): Values {
  const gathered = new (values.constructor as new (length: number) => Values)(rows.length);
  for (let i = 0; i < rows.length; i++) gathered[i] = values[rows[i]];
  return gathered;
}

/** For each code below `count`, the rows that have it, in order. */
export function rowsByCode(codes: Int32Array, count: number): Int32Array[] {
  const next = new Int32Array(count + 1);
  for (let row = 0; row < codes.length; row++) next[codes[row] + 1]++;
  for (let code = 0; code < count; code++) next[code + 1] += next[code];
  const sorted = new Int32Array(codes.length);
  const members: Int32Array[] = [];
  for (let code = 0; code < count; code++)
    members.push(sorted.subarray(next[code], next[code + 1]));
  for (let row = 0; row < codes.length; row++) sorted[next[codes[row]]++] = row;
  return members;
}
