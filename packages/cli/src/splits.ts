// Stratified splits that also serve rare classes and very short tables.
import { type Split, type Splitter, stratifiedKFold, stratifiedShuffleSplit } from "@sepal/eval";
import { SepalError, showList } from "@sepal/linalg";
import type { Label } from "@sepal/models";
import { count } from "./terminal/output.js";

const TEST_SHARE = 0.25;

export function classSizes(y: readonly Label[]): Map<Label, number> {
  const sizes = new Map<Label, number>();
  for (const label of y) sizes.set(label, (sizes.get(label) ?? 0) + 1);
  return sizes;
}

function classesUnder(least: number, sizes: Map<Label, number>): Label[] {
  return [...sizes].filter(([, size]) => size < least).map(([label]) => label);
}

/** Sets about `testRows` aside, in the classes' proportions. The only row of a class trains. */
function stratify(y: readonly Label[], testRows: number, seed: number): Split {
  const sizes = classSizes(y);
  const lone = [...y.keys()].filter((row) => sizes.get(y[row]) === 1);
  const shared = [...y.keys()].filter((row) => sizes.get(y[row]) !== 1);
  const classes = sizes.size - lone.length;
  if (classes === 0) {
    throw new SepalError(
      "invalid-input",
      `Each of the ${y.length} rows is a class of its own, so none can be held out. Add rows, or name another column with --target.`,
    );
  }
  const testSize = Math.min(Math.max(testRows, classes), shared.length - classes);
  const splitter = stratifiedShuffleSplit({ nSplits: 1, testSize, seed });
  const [{ train, test }] = splitter.split(shared.map((row) => y[row]));
  return {
    train: Int32Array.from([...train.map((at) => shared[at]), ...lone]),
    test: test.map((at) => shared[at]),
  };
}

/** Holds a quarter of the rows out: those that a stratified `trainTestSplit` would. */
export function holdOut(y: readonly Label[], seed: number, warnings: string[]): Split {
  const split = stratify(y, Math.ceil(TEST_SHARE * y.length), seed);
  const tested = new Set(Array.from(split.test, (row) => y[row]));
  const untested = [...new Set(y)].filter((label) => !tested.has(label));
  if (untested.length > 0) {
    warnings.push(
      `The held-out score says nothing of ${showList(untested)}: too few rows to hold one out. Check for a misspelt label.`,
    );
  }
  return split;
}

/** The indices of about `size` rows, in the classes' proportions. */
export function sampleRows(y: readonly Label[], size: number, seed: number): Int32Array {
  return stratify(y, y.length - size, seed).train.sort();
}

/** Shuffled stratified folds. */
export function foldsFor(
  y: readonly Label[],
  nSplits: number,
  seed: number,
  warnings: string[],
): Splitter {
  const sizes = classSizes(y);
  const largest = Math.max(...sizes.values());
  if (largest < nSplits) {
    throw new SepalError(
      "invalid-input",
      `${nSplits} folds need a class of at least ${nSplits} rows, but the largest has ${count(largest, "row")}. ${largest < 2 ? "Add rows" : "Lower --cv"}.`,
    );
  }
  const rare = classesUnder(nSplits, sizes);
  if (rare.length > 0) {
    warnings.push(`Some folds test no row of ${showList(rare)}: there are fewer than ${nSplits}.`);
  }
  return stratifiedKFold({ nSplits, shuffle: true, seed });
}
