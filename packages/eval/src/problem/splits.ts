// The splits that suit a problem: stratified, by group or by time, and sound on very short tables.
import { type Message, message, SepalError, show, showList } from "@sepal/linalg";
import { type OptionRules, resolveOptions, rules } from "@sepal/linalg/options";
import type { Label } from "@sepal/models";
import { encodeLabels, gather, pick, range, rowsByCode } from "@sepal/models/internal";
import { repeatedStratifiedKFold } from "../split/k-fold.js";
import { laterRowSplits } from "../split/later-rows.js";
import { stratifiedShuffleSplit } from "../split/shuffle-split.js";
import {
  checkOnePerLabel,
  SEED_RULE,
  type SeedOption,
  type Split,
  type Splitter,
  splitterFrom,
} from "../split/splitter.js";
import { stratifiedGroupKFold } from "../split/stratified-group-k-fold.js";
import { levelsOf } from "../stats/levels.js";
import { count } from "../text/count.js";
import { DEFAULT_FOLDS } from "../validate/splits.js";
import { type Problem, subsetOf } from "./problem.js";

export interface FoldOptions extends SeedOption {
  /**
   * The number of folds. By default 5, or as many as the table allows.
   * @default null
   */
  readonly cv?: number | null;
  /**
   * How many times the rows are shuffled and dealt. Folds by time are made once.
   * @default 1
   */
  readonly nRepeats?: number;
}

/** What decides how rows are split. */
type Rows = Pick<Problem, "task" | "y" | "groups" | "time">;

type Warned<Value> = Value & { readonly warnings: Message[] };

/** One part in so many is held out. */
const PARTS = 4;

const SEED_RULES = { seed: SEED_RULE };
const FOLD_RULES: OptionRules<FoldOptions> = {
  ...SEED_RULES,
  cv: [rules.orNull(rules.integer(2)), null],
  nRepeats: [rules.integer(1), 1],
};

/** What to stratify by: the classes, or one stratum for all the rows of a numeric target. */
function strataOf(task: Problem["task"], y: ArrayLike<Label>): ArrayLike<Label> {
  return task === "classification" ? y : new Int32Array(y.length);
}

function membersOf({ task, y }: Rows): Int32Array[] {
  const { classes, labels } = encodeLabels(strataOf(task, y));
  return rowsByCode(labels, classes.length);
}

/** The classes that none of these rows has. */
function classesAbsent({ task, y }: Rows, rows: Int32Array): Label[] {
  if (task !== "classification") return [];
  const present = new Set(pick(y, rows));
  return [...new Set(y)].filter((label) => !present.has(label));
}

/** Sets about `testRows` aside, in the classes' proportions. The only row of a class trains. */
function stratify(problem: Rows, testRows: number, seed: number): Split {
  const { task, y } = problem;
  const members = membersOf(problem);
  const lone = new Set(
    members
      .filter(({ length }) => length === 1)
      .map(([row]) => row)
      .sort((a, b) => a - b),
  );
  const shared = range(0, y.length).filter((row) => !lone.has(row));
  const classes = members.length - lone.size;
  if (classes === 0) {
    throw new SepalError(
      "invalid-input",
      message`Each of the ${y.length} rows is a class of its own, so none can be held out. Add rows, or name another column with ${{ option: "target" }}.`,
    );
  }
  const testSize = Math.min(Math.max(testRows, classes), shared.length - classes);
  const splitter = stratifiedShuffleSplit({ nSplits: 1, testSize, seed });
  const [{ train, test }] = splitter.split(strataOf(task, pick(y, shared)));
  return {
    train: Int32Array.from([...train.map((at) => shared[at]), ...lone]),
    test: test.map((at) => shared[at]),
  };
}

function countDistinct(values: Int32Array): number {
  return levelsOf(new Float64Array(values)).count;
}

function countGroups(groups: Int32Array): number {
  const size = countDistinct(groups);
  if (size > 1) return size;
  throw new SepalError(
    "invalid-input",
    message`All rows are of one group, so none can be held out. Name another column with ${{ option: "groups" }}.`,
  );
}

/** Of a few grouped folds, the one that leaves most classes to learn, and is nearest its share. */
function holdOutGroups(problem: Rows, groups: Int32Array, seed: number): Split {
  const { task, y } = problem;
  const splitter = stratifiedGroupKFold({ nSplits: Math.min(PARTS, countGroups(groups)), seed });
  const cost = ({ train, test }: Split): number =>
    classesAbsent(problem, train).length + Math.abs(test.length / y.length - 1 / PARTS);
  return [...splitter.split(strataOf(task, y), { groups })].reduce((best, split) =>
    cost(split) < cost(best) ? split : best,
  );
}

function splitByTime(
  { column, values }: Required<Rows>["time"],
  shares: number[],
  groups?: Int32Array,
): Split[] {
  const splits = laterRowSplits(values, shares, groups);
  if (splits.length > 0) return splits;
  throw new SepalError(
    "invalid-input",
    message`Column ${show(column)} does not divide the rows into earlier and later ones. Name another with ${{ option: "time" }}.`,
    { columns: [column] },
  );
}

/** A splitter that gives these splits, of a table of so many rows. */
export function fixedSplitter(splits: readonly Split[], rows: readonly unknown[]): Splitter {
  return splitterFrom({ nSplits: splits.length, usesGroups: true }, (y) => {
    checkOnePerLabel(rows, "the problem that these folds are for", y.length);
    return splits;
  });
}

/** Holds a quarter of the rows out: the latest, or whole groups, or a stratified sample. */
export function holdOutFor(problem: Rows, options?: SeedOption): Warned<Split> {
  const { seed } = resolveOptions<SeedOption>("holdOutFor", SEED_RULES, options);
  const { y, groups, time } = problem;
  let split: Split;
  if (time) [split] = splitByTime(time, [1 - 1 / PARTS], groups);
  else if (groups) split = holdOutGroups(problem, groups, seed);
  else split = stratify(problem, Math.ceil(y.length / PARTS), seed);
  const untested = classesAbsent(problem, split.test);
  const why = time
    ? "no later row has it."
    : `too few ${groups ? "groups" : "rows"} to hold one out. Check for a misspelt label.`;
  const warning = message`The held-out score says nothing of ${showList(untested)}: ${why}`;
  return { ...split, warnings: untested.length > 0 ? [warning] : [] };
}

/** The problem on about `size` of its rows, in the classes' proportions. */
export function sampleOf(problem: Problem, size: number, options?: SeedOption): Problem {
  const { seed } = resolveOptions<SeedOption>("sampleOf", SEED_RULES, options);
  const spare = problem.y.length - size;
  return spare > 0 ? subsetOf(problem, stratify(problem, spare, seed).train.sort()) : problem;
}

/** Shuffled folds that keep the classes' proportions and the groups whole, or else folds by time. */
export function foldsFor(problem: Rows, options?: FoldOptions): Warned<Splitter> {
  const { cv, nRepeats, seed } = resolveOptions("foldsFor", FOLD_RULES, options);
  const { task, y, groups, time } = problem;
  if (time) {
    const parts = Math.min(cv ?? DEFAULT_FOLDS, y.length) + 1;
    const shares = Array.from(range(1, parts), (part) => part / parts);
    return { ...fixedSplitter(splitByTime(time, shares, groups), y), warnings: [] };
  }
  const members = membersOf(problem);
  const sizes = members.map((rows) => (groups ? countDistinct(gather(groups, rows)) : rows.length));
  const most = groups ? countGroups(groups) : Math.max(...sizes);
  const nSplits = cv ?? Math.max(2, Math.min(DEFAULT_FOLDS, most));
  if (most < nSplits) {
    const need =
      groups || task !== "classification"
        ? `${count(nSplits, groups ? "group" : "row")}, but the table has ${most}`
        : `a class of at least ${nSplits} rows, but the largest has ${count(most, "row")}`;
    const remedy = most < 2 ? "Add rows" : message`Lower ${{ option: "cv" }}`;
    throw new SepalError("invalid-input", message`${nSplits} folds need ${need}. ${remedy}.`, {
      option: "cv",
      value: cv,
    });
  }
  const rare = members.filter((_, code) => sizes[code] < nSplits).map(([row]) => y[row]);
  const warning = message`Some folds test no row of ${showList(rare)}: there are fewer than ${nSplits}${groups ? " groups" : ""}.`;
  const dealer = (groups ? stratifiedGroupKFold : repeatedStratifiedKFold)({
    nSplits,
    nRepeats,
    seed,
  });
  // The groups are at hand, so a caller who forgets to pass them still gets honest folds.
  const splitter = splitterFrom(dealer, (targets, given = groups) =>
    dealer.split(strataOf(task, targets), { groups: given }),
  );
  return { ...splitter, warnings: rare.length > 0 ? [warning] : [] };
}
