// Splitters that deal every row into one of k folds, each of which is the test set once.
import { Random, SepalError } from "@sepal/linalg";
import { type OptionRules, resolveOptions, rules } from "@sepal/linalg/options";
import type { Groups, Label } from "@sepal/models";
import { encodeGroups, encodeLabels, gather, range, rowsByCode } from "@sepal/models/internal";
import { SEED_RULE, type SeedOption, type Split, type Splitter, splitterFrom } from "./splitter.js";

interface FoldCountOption extends SeedOption {
  /**
   * The number of folds.
   * @default 5
   */
  readonly nSplits?: number;
}

export interface KFoldOptions extends FoldCountOption {
  /**
   * Whether to shuffle before dealing into folds. `seed` has no effect without it.
   * @default false
   */
  readonly shuffle?: boolean;
}

export interface RepeatedKFoldOptions extends FoldCountOption {
  /**
   * How many times the rows are shuffled and dealt.
   * @default 10
   */
  readonly nRepeats?: number;
}

/** Gives each row its fold. It shuffles if it is given random numbers. */
type Dealer = (
  y: ArrayLike<Label>,
  nSplits: number,
  random?: Random,
  groups?: Groups,
) => Int32Array;

const FOLD_COUNT_RULES: OptionRules<FoldCountOption> = {
  nSplits: [rules.integer(2), 5],
  seed: SEED_RULE,
};

function checkEnough(nSplits: number, available: number, unit: string): void {
  if (nSplits <= available) return;
  throw new SepalError(
    "invalid-input",
    `${nSplits} folds need at least ${nSplits} ${unit}, but there ${available === 1 ? "is" : "are"} ${available}. Lower nSplits.`,
  );
}

export function groupsToDeal(
  owner: string,
  nSplits: number,
  groups?: Groups,
): { count: number; codes: Int32Array } {
  if (!groups) {
    throw new SepalError("invalid-input", `${owner} needs { groups }, with a group for each row.`);
  }
  const { names, codes } = encodeGroups(groups);
  checkEnough(nSplits, names.length, "groups");
  return { count: names.length, codes };
}

/** Cuts items, perhaps shuffled, into runs. The first runs take one more where it does not divide. */
function dealInRuns(count: number, nSplits: number, random?: Random): Int32Array {
  const order = random?.permutation(count) ?? range(0, count);
  const folds = new Int32Array(count);
  for (let fold = 0, at = 0; fold < nSplits; fold++) {
    const end = at + Math.floor(count / nSplits) + (fold < count % nSplits ? 1 : 0);
    while (at < end) folds[order[at++]] = fold;
  }
  return folds;
}

const dealRows: Dealer = (y, nSplits, random) => {
  checkEnough(nSplits, y.length, "rows");
  return dealInRuns(y.length, nSplits, random);
};

/** Classes take their turn in order of first appearance, and their rows are dealt like cards. */
const dealByClass: Dealer = (y, nSplits, random) => {
  const { classes, labels } = encodeLabels(y);
  const members = rowsByCode(labels, classes.length).sort((a, b) => a[0] - b[0]);
  const largest = members.reduce((most, rows) => Math.max(most, rows.length), 0);
  checkEnough(nSplits, largest, "rows in the largest class");
  const folds = new Int32Array(labels.length);
  let dealt = 0;
  for (const rows of members) {
    const hand = new Int32Array(rows.length);
    for (let fold = 0, at = 0; fold < nSplits; fold++) {
      const firstCard = (fold - (dealt % nSplits) + nSplits) % nSplits;
      for (let card = firstCard; card < rows.length; card += nSplits) hand[at++] = fold;
    }
    random?.shuffle(hand);
    for (let i = 0; i < rows.length; i++) folds[rows[i]] = hand[i];
    dealt += rows.length;
  }
  return folds;
};

/** The largest group left goes to the lightest fold. Of equal groups, the last goes first. */
function balanceGroups(codes: Int32Array, count: number, nSplits: number): Int32Array {
  const sizes = new Int32Array(count);
  for (const code of codes) sizes[code]++;
  const loads = new Int32Array(nSplits);
  const folds = new Int32Array(count);
  for (const group of range(0, count).sort((a, b) => sizes[b] - sizes[a] || b - a)) {
    let lightest = 0;
    for (let fold = 1; fold < nSplits; fold++) if (loads[fold] < loads[lightest]) lightest = fold;
    loads[lightest] += sizes[group];
    folds[group] = lightest;
  }
  return folds;
}

const dealGroups: Dealer = (_, nSplits, random, groups) => {
  const { count, codes } = groupsToDeal("groupKFold", nSplits, groups);
  const folds = random ? dealInRuns(count, nSplits, random) : balanceGroups(codes, count, nSplits);
  return gather(folds, codes);
};

export function holdOut(folds: Int32Array, fold: number): Split {
  let held = 0;
  for (let row = 0; row < folds.length; row++) held += Number(folds[row] === fold);
  const train = new Int32Array(folds.length - held);
  const test = new Int32Array(held);
  for (let row = 0, tested = 0; row < folds.length; row++) {
    if (folds[row] === fold) test[tested++] = row;
    else train[row - tested] = row;
  }
  return { train, test };
}

function foldSplitter(
  deal: Dealer,
  { nSplits, nRepeats, shuffle, seed }: Required<KFoldOptions & RepeatedKFoldOptions>,
): Splitter {
  const traits = { nSplits: nSplits * nRepeats, usesGroups: deal === dealGroups };
  return splitterFrom(traits, function* (y, groups) {
    const random = shuffle ? new Random(seed) : undefined;
    for (let repeat = 0; repeat < nRepeats; repeat++) {
      const folds = deal(y, nSplits, random, groups);
      for (let fold = 0; fold < nSplits; fold++) yield holdOut(folds, fold);
    }
  });
}

function once(kind: string, deal: Dealer, options?: KFoldOptions): Splitter {
  const shuffle = [rules.flag(), false] as const;
  const resolved = resolveOptions<KFoldOptions>(kind, { ...FOLD_COUNT_RULES, shuffle }, options);
  return foldSplitter(deal, { ...resolved, nRepeats: 1 });
}

function repeated(kind: string, deal: Dealer, options?: RepeatedKFoldOptions): Splitter {
  const known = { ...FOLD_COUNT_RULES, nRepeats: [rules.integer(1), 10] as const };
  const resolved = resolveOptions<RepeatedKFoldOptions>(kind, known, options);
  return foldSplitter(deal, { ...resolved, shuffle: true });
}

/** Folds of consecutive or shuffled rows, whatever their labels. */
export function kFold(options?: KFoldOptions): Splitter {
  return once("kFold", dealRows, options);
}

/** Folds that each have the classes in the table's own proportions. */
export function stratifiedKFold(options?: KFoldOptions): Splitter {
  return once("stratifiedKFold", dealByClass, options);
}

/** Folds that never divide a group. Without `shuffle` they are as equal in rows as can be. */
export function groupKFold(options?: KFoldOptions): Splitter {
  return once("groupKFold", dealGroups, options);
}

/** Shuffled `kFold`, several times over. */
export function repeatedKFold(options?: RepeatedKFoldOptions): Splitter {
  return repeated("repeatedKFold", dealRows, options);
}

/** Shuffled `stratifiedKFold`, several times over. */
export function repeatedStratifiedKFold(options?: RepeatedKFoldOptions): Splitter {
  return repeated("repeatedStratifiedKFold", dealByClass, options);
}
