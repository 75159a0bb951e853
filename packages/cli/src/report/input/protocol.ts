// How much estimating a table of a given size needs, and can afford.
import {
  foldsFor,
  fromRecipe,
  type ModelName,
  recipeFor,
  type Split,
  type Splitter,
} from "@sepal/eval";
import { SepalError, show } from "@sepal/linalg";
import type { Classifier, Estimator, Label } from "@sepal/models";
import { count } from "../../terminal/output.js";
import type { Protocol, Sample, Settings } from "./input.js";

interface Tier {
  readonly maxCells: number;
  readonly folds: number;
  /** A small table's score depends on how it falls into folds, so it is dealt several times. */
  readonly repeats: number;
  readonly choosesOnOneFold: boolean;
  readonly trees: number;
}

// biome-ignore format: a table
const TIERS: readonly Tier[] = [
  { maxCells: 20_000, folds: 5, repeats: 4, choosesOnOneFold: false, trees: 100 },
  { maxCells: 100_000, folds: 5, repeats: 2, choosesOnOneFold: false, trees: 100 },
  { maxCells: 1_000_000, folds: 5, repeats: 1, choosesOnOneFold: true, trees: 100 },
  { maxCells: Number.POSITIVE_INFINITY, folds: 3, repeats: 1, choosesOnOneFold: true, trees: 50 },
];

const INNER_FOLDS = 3;
/** Boosting's leaves hold 20 rows, so it can learn nothing from a few dozen. */
const MIN_BOOSTING_ROWS = 200;
/** The fewest shuffles that can show a result at the 5% level. */
const SHUFFLES = 19;
/** The control repeats the whole search for each shuffle, so it takes a sample of a large table. */
const CONTROL = { folds: 3, cells: 10_000, minRows: 100, maxRows: 1000 };

function candidates(rows: number, trees: number, seed: number): Record<string, Classifier> {
  const balanced = (name: ModelName, options?: object): Classifier =>
    fromRecipe(recipeFor(name, "classification"), {
      seed,
      options: { ...options, classWeight: "balanced" },
    }) as Estimator as Classifier;
  // The simplest come first, and so win a tie.
  return {
    "balanced logistic regression (C = 0.1)": balanced("logisticRegression", { C: 0.1 }),
    "balanced logistic regression (C = 3)": balanced("logisticRegression", { C: 3 }),
    "balanced decision tree of depth 3": balanced("decisionTree", { maxDepth: 3 }),
    [`balanced random forest of ${trees} trees`]: balanced("randomForest", {
      nEstimators: trees,
      minSamplesLeaf: 3,
    }),
    ...(rows >= MIN_BOOSTING_ROWS && {
      "balanced gradient boosting": balanced("gradientBoosting"),
    }),
  };
}

/** How many of these rows, or of their groups, the rarer class has. */
function countRare({ y, groups }: Sample, rows: Iterable<number>): number {
  const units = new Map<Label, Set<number>>();
  for (const row of rows)
    units.set(y[row], (units.get(y[row]) ?? new Set<number>()).add(groups?.[row] ?? row));
  return units.size < 2 ? 0 : Math.min(...[...units.values()].map(({ size }) => size));
}

/** A splitter that gives only those of another's splits that stand at these places. */
function someOf(splitter: Splitter, places: readonly number[]): Splitter {
  return {
    nSplits: places.length,
    split: (y, options) => [...splitter.split(y, options)].filter((_, at) => places.includes(at)),
  };
}

/** The splits by time whose training rows have enough of each class to choose a model by. */
function laterFolds(sample: Sample, cv: number, least: number): Splitter {
  const folds = foldsFor(sample, { cv });
  const isEnough = ({ train }: Split): boolean => countRare(sample, train) >= least;
  const places = [...folds.split(sample.y)].flatMap((split, at) => (isEnough(split) ? [at] : []));
  if (places.length > 0) return someOf(folds, places);
  throw new SepalError(
    "invalid-input",
    `The earlier rows by ${show(sample.time?.column)} have fewer than ${least} of one class, which is too few to learn from.`,
  );
}

export function protocolBySize(sample: Sample, settings: Settings): Protocol {
  const [rows, columns] = [sample.y.length, sample.X.columns.length];
  const tier = TIERS.find(({ maxCells }) => rows * columns <= maxCells) as Tier;
  const rare = countRare(sample, sample.y.keys());
  const unit = sample.groups ? "group" : "row";
  const { seed, folds = Math.min(tier.folds, rare) } = settings;
  if (folds > rare) {
    throw new SepalError(
      "invalid-option",
      `--folds is ${folds}, but the rarer class has only ${count(rare, unit)}, and each fold needs one. Use --folds ${rare} or fewer.`,
    );
  }
  const rareInTraining = rare - Math.ceil(rare / Math.min(folds, CONTROL.folds));
  if (rareInTraining < 2) {
    throw new SepalError(
      "invalid-input",
      `The rarer class has only ${count(rare, unit)}, which is too few to learn from some and test on others. Name a finer column with --groups.`,
    );
  }
  const shuffled = (cv: number, nRepeats = 1): Splitter =>
    foldsFor({ ...sample, time: undefined }, { cv, nRepeats, seed });
  const ranking = shuffled(folds, settings.folds === undefined ? tier.repeats : 1);
  const innerFolds = Math.min(INNER_FOLDS, rareInTraining);
  const inner = shuffled(innerFolds);
  return {
    candidates: candidates(rows, tier.trees, seed),
    isInformed: false,
    outer: sample.time ? laterFolds(sample, folds, innerFolds) : ranking,
    inner: tier.choosesOnOneFold ? someOf(inner, [0]) : inner,
    ranking,
    control: {
      cv: shuffled(CONTROL.folds),
      shuffles: SHUFFLES,
      maxRows: Math.min(CONTROL.maxRows, Math.max(CONTROL.minRows, CONTROL.cells / columns)),
    },
  };
}
