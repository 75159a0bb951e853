// Splitters that draw each split afresh, so that test sets may overlap and may leave rows out.
import { Random, SepalError, showList } from "@sepal/linalg";
import { countOf, type OptionRules, resolveOptions, rules } from "@sepal/linalg/options";
import type { Label } from "@sepal/models";
import { encodeLabels, rowsByCode } from "@sepal/models/internal";
import { SEED_RULE, type SeedOption, type Split, type Splitter, splitterFrom } from "./splitter.js";

export interface SizeOptions extends SeedOption {
  /**
   * Rows to test on: a fraction if below 1, else a count. By default those that `trainSize` leaves
   * or, without that, 0.1 (0.25 in `trainTestSplit`).
   * @default null
   */
  readonly testSize?: number | null;
  /**
   * Rows to train on: a fraction if below 1, else a count. By default all that are not tested on.
   * @default null
   */
  readonly trainSize?: number | null;
}

export interface ShuffleSplitOptions extends SizeOptions {
  /**
   * How many splits to draw.
   * @default 10
   */
  readonly nSplits?: number;
}

interface Sizes {
  readonly train: number;
  readonly test: number;
}

/** Prepares for some labels, and returns what draws one split. */
type Sampler = (y: ArrayLike<Label>, sizes: Sizes) => (random: Random) => Split;

export const SIZE_RULES: OptionRules<SizeOptions> = {
  testSize: [rules.orNull(rules.size()), null],
  trainSize: [rules.orNull(rules.size()), null],
  seed: SEED_RULE,
};

const DEFAULT_TEST_SIZE = 0.1;

export function sizesOf(
  rows: number,
  { testSize, trainSize }: Required<SizeOptions>,
  byDefault: number,
): Sizes {
  const asked = trainSize === null ? null : countOf(trainSize, rows, Math.floor);
  const test =
    testSize === null && asked !== null
      ? rows - asked
      : countOf(testSize ?? byDefault, rows, Math.ceil);
  const train = asked ?? rows - test;
  if (train >= 1 && test >= 1 && train + test <= rows) return { train, test };
  throw new SepalError(
    "invalid-input",
    `${rows} rows cannot give ${Math.max(train, 1)} to train on and ${Math.max(test, 1)} to test on. Lower testSize or trainSize.`,
  );
}

export const sampleRows: Sampler = (y, sizes) => (random) => {
  const order = random.permutation(y.length);
  return {
    train: order.slice(sizes.test, sizes.test + sizes.train),
    test: order.slice(0, sizes.test),
  };
};

/** Shares out `draws` in proportion to `counts` by largest remainder, with ties drawn by lot. */
function apportion(counts: readonly number[], draws: number, random: Random): number[] {
  const total = counts.reduce((sum, count) => sum + count);
  const quotas = counts.map((count) => (count / total) * draws);
  const shares = quotas.map(Math.floor);
  const remainders = quotas.map((quota, code) => quota - shares[code]);
  for (let left = shares.reduce((rest, share) => rest - share, draws); left > 0; ) {
    const largest = Math.max(...remainders);
    const tied: number[] = [];
    for (let code = 0; code < counts.length; code++)
      if (remainders[code] === largest) tied.push(code);
    for (const code of random.shuffle(tied).slice(0, left)) {
      shares[code]++;
      remainders[code] = -1;
      left--;
    }
  }
  return shares;
}

export const sampleByClass: Sampler = (y, sizes) => {
  const { classes, labels } = encodeLabels(y);
  const members = rowsByCode(labels, classes.length);
  const counts = members.map((rows) => rows.length);
  const lone = classes.filter((_, code) => counts[code] < 2);
  if (lone.length > 0) {
    throw new SepalError(
      "invalid-input",
      `A stratified split needs 2 rows of each class, but there is only one of ${showList(lone)}. Leave out or merge such classes, or do not stratify.`,
    );
  }
  if (Math.min(sizes.train, sizes.test) < classes.length) {
    throw new SepalError(
      "invalid-input",
      `A stratified split of ${classes.length} classes needs as many rows on each side, not ${sizes.train} to train on and ${sizes.test} to test on. Change testSize or trainSize.`,
    );
  }
  const scratch = members.map((rows) => rows.slice());
  return (random) => {
    const trainShares = apportion(counts, sizes.train, random);
    const rest = counts.map((count, code) => count - trainShares[code]);
    const testShares = apportion(rest, sizes.test, random);
    const train = new Int32Array(sizes.train);
    const test = new Int32Array(sizes.test);
    for (let code = 0, trained = 0, tested = 0; code < counts.length; code++) {
      scratch[code].set(members[code]);
      const rows = random.shuffle(scratch[code]);
      const cut = trainShares[code];
      for (let i = 0; i < cut; i++) train[trained++] = rows[i];
      for (let i = 0; i < testShares[code]; i++) test[tested++] = rows[cut + i];
    }
    return { train: random.shuffle(train), test: random.shuffle(test) };
  };
};

function drawingSplitter(kind: string, sample: Sampler, given?: ShuffleSplitOptions): Splitter {
  const known = { nSplits: [rules.integer(1), 10] as const, ...SIZE_RULES };
  const options = resolveOptions<ShuffleSplitOptions>(kind, known, given);
  return splitterFrom(options, function* (y) {
    const draw = sample(y, sizesOf(y.length, options, DEFAULT_TEST_SIZE));
    const random = new Random(options.seed);
    for (let split = 0; split < options.nSplits; split++) yield draw(random);
  });
}

/** Independent random splits, whatever the labels. */
export function shuffleSplit(options?: ShuffleSplitOptions): Splitter {
  return drawingSplitter("shuffleSplit", sampleRows, options);
}

/** Independent random splits, each with the classes in the table's own proportions. */
export function stratifiedShuffleSplit(options?: ShuffleSplitOptions): Splitter {
  return drawingSplitter("stratifiedShuffleSplit", sampleByClass, options);
}
