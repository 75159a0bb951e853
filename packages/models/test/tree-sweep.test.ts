// Many rows are swept through small trees, and a few are walked. Both must give the same bits.
import { Random } from "@sepal/linalg";
import { importModel } from "@sepal/models/import";
import { expect, test } from "vitest";
import { fc } from "../../../testing/index.js";
import { isCategorical, SET_WORDS, type Tree } from "../dist/tree/format/tree.js";
import type { Rows } from "../dist/tree/predict/pack-trees.js";
import { sumLeaves } from "../dist/tree/predict/sum-leaves.js";
import { sweepFor } from "../dist/tree/predict/sweep/sweep-for.js";
import { withPacked } from "../dist/tree/predict/with-packed.js";
import { bytesOf, importCases } from "./import-cases.js";

const ROWS = 600;
/** Enough for a first call to sweep. */
const SWEPT_ROWS = 2_000;
const OUTPUTS = 3;
/** Column 0 has more thresholds than a byte tells apart. Column 2 has more categories than a set. */
const SIZES = [2000, 5, 600];
const CATEGORICAL = 2;
const SETS_A_SPLIT = 3;

function randomTree(leafCount: number, random: Random, cols = SIZES.length): Tree {
  const below = (count: number): number => random.integer(count);
  const count = 2 * leafCount - 1;
  const nodes = new Int32Array(2 * count).fill(-1);
  const thresholds = new Float64Array(count);
  const leaves = [0];
  let setCount = 0;
  for (let left = 1; left < count; left += 2) {
    const [split] = leaves.splice(below(leaves.length), 1, left, left + 1);
    const feature = below(cols);
    nodes.set([(feature << 2) | (feature === CATEGORICAL ? 2 : 0) | below(2), left], 2 * split);
    thresholds[split] = feature === CATEGORICAL ? SETS_A_SPLIT * setCount++ : below(SIZES[feature]);
  }
  for (const [entry, leaf] of leaves.entries()) nodes[2 * leaf + 1] = entry;
  return {
    nodes,
    thresholds,
    covers: new Float64Array(count).fill(1),
    outputs: new Int32Array(leafCount).fill(below(OUTPUTS)),
    values: Float64Array.from(leaves, () => random.uniform()),
    sets: new Int32Array(setCount * SETS_A_SPLIT * SET_WORDS).map(() => below(2 ** 32)),
  };
}

function randomRows(random: Random): Rows {
  const cols = SIZES.length;
  const data = new Float64Array(ROWS * cols).map((_, cell) =>
    random.uniform() < 0.1 ? Number.NaN : random.integer(SIZES[cell % cols]),
  );
  return { rows: ROWS, cols, data, mayHaveMissing: true };
}

function canSweep(trees: readonly Tree[], X: Rows): boolean {
  return withPacked(trees, X, (packed) => Boolean(sweepFor(packed, 1e6)));
}

/** So few rows at a time are always walked. */
function walked(trees: readonly Tree[], X: Rows, rows: number): number[] {
  return Array.from({ length: ROWS / rows }, (_, part) => {
    const data = X.data?.subarray(part * rows * X.cols);
    return [...sumLeaves(trees, { ...X, rows, data }, OUTPUTS).data];
  }).flat();
}

function expectSweptAsWalked(trees: readonly Tree[], X: Rows): void {
  const expected = walked(trees, X, 20);
  expect(walked(trees, X, 1)).toEqual(expected);
  expect(canSweep(trees, X)).toBe(true);
  expect([...sumLeaves(trees, X, OUTPUTS).data]).toEqual(expected);
  // The plan and the packed trees must outlast each other's calls.
  expect(walked(trees, X, 20)).toEqual(expected);
  expect([...sumLeaves(trees, X, OUTPUTS).data]).toEqual(expected);
}

test.each([
  { most: 256, cols: SIZES.length },
  { most: 2000, cols: CATEGORICAL },
])("a sweep of trees of up to $most leaves gives what a walk does", ({ most, cols }) => {
  const leafCounts = fc.array(fc.integer({ min: 1, max: most }), { minLength: 6, maxLength: 8 });
  fc.assert(
    fc.property(leafCounts, fc.nat(), (counts, seed) => {
      const random = new Random(seed);
      expectSweptAsWalked(
        [most, 1, ...counts].map((count) => randomTree(count, random, cols)),
        randomRows(random),
      );
    }),
    { numRuns: 15 },
  );
});

test("large trees with sets low down are walked", () => {
  const random = new Random(0);
  expect(canSweep(new Array(8).fill(randomTree(257, random)), randomRows(random))).toBe(false);
});

test("splits that share a set, as a saved model's may, are swept within the plan's room", () => {
  const random = new Random(0);
  const trees = Array.from({ length: 8 }, () => {
    const tree = randomTree(200, random);
    const thresholds = tree.thresholds.map((at, node) => (isCategorical(tree, node) ? 0 : at));
    return { ...tree, thresholds, sets: tree.sets.slice(0, 8 * SET_WORDS) };
  });
  expectSweptAsWalked(trees, randomRows(random));
});

test("an imported model answers for many rows as it does for a few", () => {
  for (const { file, options, rows } of importCases) {
    const model = importModel(bytesOf(file), options);
    const outputs = (X: typeof rows): number[] =>
      "predictProba" in model ? [...model.predictProba(X).data] : model.predict(X);
    const few = outputs(rows);
    const many = outputs(new Array(Math.ceil(SWEPT_ROWS / rows.length)).fill(rows).flat());
    expect(many.slice(-few.length), file).toEqual(few);
  }
});
