// How much estimating a table of a given size needs, and can afford.
import { repeatedStratifiedKFold, stratifiedKFold, stratifiedShuffleSplit } from "@sepal/eval";
import { SepalError } from "@sepal/linalg";
import {
  autoPrepare,
  type Classifier,
  decisionTree,
  gradientBoosting,
  logisticRegression,
  pipeline,
  randomForest,
} from "@sepal/models";
import type { Protocol, Settings, Size } from "./study.js";

interface Tier {
  readonly maxCells: number;
  readonly folds: number;
  /** A small table's score depends on how it falls into folds, so it is dealt several times. */
  readonly repeats: number;
  /** 1 is a single held-out third. */
  readonly innerFolds: number;
  readonly trees: number;
}

// biome-ignore format: a table
const TIERS: readonly Tier[] = [
  { maxCells: 20_000, folds: 5, repeats: 4, innerFolds: 3, trees: 100 },
  { maxCells: 100_000, folds: 5, repeats: 2, innerFolds: 3, trees: 100 },
  { maxCells: 1_000_000, folds: 5, repeats: 1, innerFolds: 1, trees: 100 },
  { maxCells: Number.POSITIVE_INFINITY, folds: 3, repeats: 1, innerFolds: 1, trees: 50 },
];

/** Boosting's leaves hold 20 rows, so it can learn nothing from a few dozen. */
const MIN_BOOSTING_ROWS = 200;
/** The fewest shuffles that can show a result at the 5% level. */
const SHUFFLES = 19;
/** The control repeats the whole search for each shuffle, so it takes a sample of a large table. */
const CONTROL = { cells: 10_000, minRows: 100, maxRows: 1000 };

function candidates(rows: number, trees: number, seed: number): Record<string, Classifier> {
  const classWeight = "balanced";
  const [plain, scaled] = [autoPrepare(), autoPrepare({ standardize: true })];
  const forest = randomForest({ nEstimators: trees, minSamplesLeaf: 3, classWeight, seed });
  // The simplest come first, and so win a tie.
  return {
    "balanced logistic regression (C = 0.1)": pipeline(
      scaled,
      logisticRegression({ C: 0.1, classWeight }),
    ),
    "balanced logistic regression (C = 3)": pipeline(
      scaled,
      logisticRegression({ C: 3, classWeight }),
    ),
    "balanced decision tree of depth 3": pipeline(
      plain,
      decisionTree({ maxDepth: 3, classWeight, seed }),
    ),
    [`balanced random forest of ${trees} trees`]: pipeline(plain, forest),
    ...(rows >= MIN_BOOSTING_ROWS && {
      "balanced gradient boosting": pipeline(plain, gradientBoosting({ classWeight, seed })),
    }),
  };
}

export function protocolBySize({ rows, columns, rare }: Size, settings: Settings): Protocol {
  const tier = TIERS.find(({ maxCells }) => rows * columns <= maxCells) as Tier;
  const { seed, folds = Math.min(tier.folds, rare) } = settings;
  if (folds > rare) {
    throw new SepalError(
      "invalid-option",
      `--folds is ${folds}, but the rarer class has only ${rare} rows, and each fold needs one. Use --folds ${rare} or fewer.`,
    );
  }
  const nRepeats = settings.folds === undefined ? tier.repeats : 1;
  const outer = repeatedStratifiedKFold({ nSplits: folds, nRepeats, seed });
  const controlFolds = 3;
  const rareInTraining = rare - Math.ceil(rare / Math.min(folds, controlFolds));
  const inner =
    tier.innerFolds > 1
      ? stratifiedKFold({ nSplits: Math.min(tier.innerFolds, rareInTraining), shuffle: true, seed })
      : stratifiedShuffleSplit({ nSplits: 1, testSize: 1 / 3, seed });
  return {
    candidates: candidates(rows, tier.trees, seed),
    isInformed: false,
    outer,
    inner,
    ranking: outer,
    control: {
      cv: stratifiedKFold({ nSplits: controlFolds, shuffle: true, seed }),
      shuffles: SHUFFLES,
      maxRows: Math.min(CONTROL.maxRows, Math.max(CONTROL.minRows, CONTROL.cells / columns)),
    },
  };
}
