// The candidates that the automatic model tries: a fixed list, the most promising first.
import type { TrainingSet } from "@sepal/models/contract";
import { BUDGETS } from "./budgets.js";
import type { Candidate } from "./candidate.js";
import { type Families, familiesFor } from "./families.js";
import type { AutoOptions, Effort } from "./options.js";

/** Deep trees have more leaves on a longer table. */
const DEEP_LEAVES = { least: 12, most: 128, perRootOfRows: 0.5 };
/** On a longer table a linear model seldom beats boosting by enough to pay for its preparation. */
const SHORT_ROWS = 2000;

const RANDOM_CUTS = { extraTrees: true, minSamplesLeaf: 3, l2Regularization: 1, maxBins: 255 };
const BEST_CUTS = { minSamplesLeaf: 5, maxFeatures: 0.6 };
const STUMPS = { minSamplesLeaf: 10, maxFeatures: 0.6, learningRate: 0.2 };
/** For tables with little noise. */
const FLEXIBLE = {
  hiddenLayerSizes: [64, 64],
  embeddingSize: 3,
  learningRate: 0.02,
  weightDecay: 0.05,
  dropout: 0.03,
};
const SMALL = { hiddenLayerSizes: [64, 32], dropout: 0.15 };
const DROPOUT = { hiddenLayerSizes: [96, 64], learningRate: 0.02, weightDecay: 0.1, dropout: 0.3 };
const WIDE = { hiddenLayerSizes: [128, 128], learningRate: 0.008, dropout: 0.1 };
/** A network finds slopes by itself, but is slow to see what lies between two close columns. */
const DIFFERENCES = { nDifferences: 24, nFits: 0 };

type Portfolio = (families: Families, deep: number, rows: number) => Candidate[];

const PORTFOLIOS: Record<Effort, Portfolio> = {
  quick: ({ boosting, linear }, deep, rows) => [
    boosting(Math.round(0.6 * deep), { extraTrees: true, minSamplesLeaf: 3 }),
    ...(rows < SHORT_ROWS ? [linear(0.05), linear(20)] : []),
  ],
  standard: ({ boosting, linear, network, projected }, deep) => [
    projected(boosting(deep, RANDOM_CUTS)),
    boosting(deep, BEST_CUTS),
    boosting(2, STUMPS, true),
    projected(network("flexible network", { ...FLEXIBLE, nIterNoChange: 4 }), DIFFERENCES),
    linear(0.05),
    linear(20),
  ],
  best: ({ boosting, linear, network, projected }, deep) => [
    projected(boosting(deep, RANDOM_CUTS)),
    boosting(deep, BEST_CUTS),
    boosting(2 * deep, { extraTrees: true, minSamplesLeaf: 2 }),
    projected(boosting(deep, BEST_CUTS), { nFits: 1 }),
    projected(boosting(5, RANDOM_CUTS, true), { nDifferences: 0 }),
    boosting(2, STUMPS),
    projected(network("flexible network", FLEXIBLE), DIFFERENCES),
    projected(network("network", SMALL), DIFFERENCES),
    network("network with dropout", DROPOUT),
    network("wide network", WIDE),
    linear(0.05),
    linear(1),
    linear(20),
  ],
};

/** The first is the baseline. */
export function portfolioFor(
  data: TrainingSet,
  { effort, seed, mayStoreRows }: Required<AutoOptions>,
): Candidate[] {
  const families = familiesFor(data, BUDGETS[effort], seed);
  const { least, most, perRootOfRows } = DEEP_LEAVES;
  const { rows } = data.features;
  const deep = Math.round(perRootOfRows * Math.sqrt(rows));
  return [
    families.baseline(),
    ...PORTFOLIOS[effort](families, Math.max(least, Math.min(deep, most)), rows),
    ...(mayStoreRows && !data.weights ? [families.neighbours()] : []),
  ];
}
