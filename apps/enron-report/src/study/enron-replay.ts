// The published study of the Enron table: its runs, its grids and the figures that it reported.
import { enronColumns } from "@sepal/datasets";
import type { ReplayedGrid, ReplayedRanking, ReplayedShortcut, RunGroup, Study } from "./study.js";

/** These count mail to and from persons of interest, so they are computed from the labels. */
export const FROM_LABEL: readonly string[] = [
  "from_poi_to_this_person",
  "from_this_person_to_poi",
  "shared_receipt_with_poi",
];

export const ALL_FEATURES = [
  ...enronColumns.payments,
  "total_payments",
  ...enronColumns.stock,
  "total_stock_value",
  ...enronColumns.messages,
];

export const FAIR_FEATURES = ALL_FEATURES.filter((name) => !FROM_LABEL.includes(name));
export const NOT_PEOPLE = ["TOTAL", "THE TRAVEL AGENCY IN THE PARK"];

const TOP_THREE = ["exercised_stock_options", "total_stock_value", "bonus"];
const FIVE_MODELS = "Five models on three features";
const RATIO = { name: "bonus_salary", of: "bonus", to: "salary", against: FIVE_MODELS };
const SEEDS = [0, 10, 23, 36, 42];

const RANKINGS: ReplayedRanking[] = [
  {
    title: "The columns as given",
    features: ALL_FEATURES,
    dropRows: ["TOTAL"],
    publishedImportances: {
      exercised_stock_options: 0.2,
      bonus: 0.194,
      restricted_stock: 0.121,
      total_payments: 0.113,
      long_term_incentive: 0.109,
    },
  },
  {
    title: "With bonus_salary added",
    features: [...ALL_FEATURES, RATIO.name],
    dropRows: NOT_PEOPLE,
    publishedImportances: {
      exercised_stock_options: 0.2,
      restricted_stock: 0.121,
      total_payments: 0.113,
      bonus: 0.109,
      long_term_incentive: 0.109,
      from_this_person_to_poi: 0.065,
      expenses: 0.065,
      from_poi_to_this_person: 0.056,
      deferred_income: 0.053,
      bonus_salary: 0.048,
    },
  },
];

// biome-ignore format: a table
const GROUPS: RunGroup[] = [
  {
    title: FIVE_MODELS,
    features: TOP_THREE,
    scaling: "none",
    runs: [
      { id: "top3/nb", model: "naiveBayes", published: { precision: 0.48581, recall: 0.351 } },
      { id: "top3/tree", model: "tree", published: { precision: 0.36144, recall: 0.3815 } },
      { id: "top3/knn3", model: "neighbours", options: { nNeighbors: 3 }, published: { precision: 0.61627, recall: 0.2955 } },
      { id: "top3/forest", model: "forest", options: { nEstimators: 10 }, published: { precision: 0.60529, recall: 0.309 } },
      { id: "top3/ada", model: "boostedTrees", published: { precision: 0.36682, recall: 0.387 } },
    ],
  },
  {
    title: "With bonus_salary in place of bonus",
    features: [...TOP_THREE.slice(0, 2), RATIO.name],
    scaling: "whole-table",
    runs: [
      { id: "ratio/nb", model: "naiveBayes", published: { precision: 0.41945, recall: 0.289 } },
      { id: "ratio/tree", model: "tree", published: { precision: 0.37718, recall: 0.3685 } },
      { id: "ratio/knn3", model: "neighbours", options: { nNeighbors: 3 }, published: { precision: 0.71083, recall: 0.3085 } },
      { id: "ratio/forest", model: "forest", options: { nEstimators: 10 }, published: { precision: 0.52778, recall: 0.2185 } },
      { id: "ratio/ada", model: "boostedTrees", published: { precision: 0.38073, recall: 0.3655 } },
    ],
  },
  {
    title: "The tuned models",
    features: TOP_THREE,
    scaling: "whole-table",
    runs: [
      { id: "tuned/tree", model: "tree", options: { maxDepth: 5, minSamplesLeaf: 3 }, published: { precision: 0.3774, recall: 0.2655 } },
      { id: "tuned/forest", model: "forest", options: { nEstimators: 3, maxDepth: 4, minSamplesLeaf: 2 }, published: { precision: 0.48871, recall: 0.119 } },
      { id: "tuned/ada", model: "boostedStumps", options: { nEstimators: 4, algorithm: "SAMME" }, published: { precision: 0.37246, recall: 0.165 } },
    ],
  },
  {
    title: "The tree, by the fewest rows that it may split",
    features: TOP_THREE,
    scaling: "whole-table",
    sweeps: "minSamplesSplit",
    runs: [
      { id: "split/2", model: "tree", options: { minSamplesSplit: 2 }, published: { precision: 0.36441, recall: 0.385 } },
      { id: "split/10", model: "tree", options: { minSamplesSplit: 10 }, published: { precision: 0.38357, recall: 0.3245 } },
      { id: "split/20", model: "tree", options: { minSamplesSplit: 20 }, published: { precision: 0.19706, recall: 0.094 } },
      { id: "split/50", model: "tree", options: { minSamplesSplit: 50 }, published: { precision: 0.25559, recall: 0.08 } },
    ],
  },
  {
    title: "Nearest neighbours, by their number",
    features: TOP_THREE,
    scaling: "whole-table",
    sweeps: "nNeighbors",
    runs: [
      { id: "scaled/knn2", model: "neighbours", options: { nNeighbors: 2 }, published: { precision: 0.77615, recall: 0.2115 } },
      { id: "scaled/knn3", model: "neighbours", options: { nNeighbors: 3 }, published: { precision: 0.60181, recall: 0.3 } },
      { id: "scaled/knn4", model: "neighbours", options: { nNeighbors: 4 }, published: { precision: 0.7996, recall: 0.1975 } },
      { id: "scaled/knn5", model: "neighbours", options: { nNeighbors: 5 }, published: { precision: 0.79683, recall: 0.2765 } },
      { id: "scaled/knn6", model: "neighbours", options: { nNeighbors: 6 }, published: { precision: 0.48276, recall: 0.035 } },
    ],
  },
  {
    title: "Nearest neighbours, scaled without the test rows",
    features: TOP_THREE,
    scaling: "in-fold",
    runs: [
      { id: "in-fold/knn3", model: "neighbours", options: { nNeighbors: 3 } },
    ],
  },
];

function range(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, step) => first + step);
}

const GRIDS: ReplayedGrid[] = [
  {
    model: "tree",
    grid: { maxDepth: range(5, 14), minSamplesLeaf: range(1, 4) },
    publishedWinner: { maxDepth: 5, minSamplesLeaf: 3 },
    publishedRun: "tuned/tree",
  },
  {
    model: "neighbours",
    grid: {
      nNeighbors: range(1, 9),
      weights: ["uniform", "distance"],
      algorithm: ["auto", "ballTree", "kdTree", "brute"],
    },
    publishedWinner: { algorithm: "auto", nNeighbors: 4, weights: "uniform" },
    publishedRun: "scaled/knn4",
  },
  {
    model: "forest",
    grid: {
      nEstimators: range(2, 4),
      minSamplesSplit: range(2, 4),
      maxDepth: range(2, 14),
      minSamplesLeaf: range(1, 4),
      seed: SEEDS,
      criterion: ["entropy", "gini"],
    },
    publishedWinner: {
      criterion: "gini",
      maxDepth: 4,
      minSamplesLeaf: 2,
      minSamplesSplit: 2,
      nEstimators: 3,
      seed: 42,
    },
    publishedRun: "tuned/forest",
  },
  {
    model: "boostedStumps",
    grid: { nEstimators: range(2, 4), algorithm: ["SAMME", "SAMME.R"], seed: SEEDS },
    publishedWinner: { algorithm: "SAMME", nEstimators: 4, seed: 23 },
    publishedRun: "tuned/ada",
  },
];

const FAIRLY_PICKED = { model: "naiveBayes", best: 3, of: FAIR_FEATURES } as const;

const SHORTCUTS: ReplayedShortcut[] = [
  {
    title: "Picking three features on the whole table",
    remedy: "naive Bayes, with the three picked inside each split",
    taken: { run: "top3/nb" },
    avoided: FAIRLY_PICKED,
  },
  {
    title: "Picking the model on the splits that score it",
    remedy: "the best of the five models by F1, picked inside each split",
    taken: { run: "top3/nb" },
    avoided: { bestOf: GROUPS[0].runs.map(({ id }) => id) },
  },
  {
    title: "Scaling on the whole table",
    remedy: "3 nearest neighbours, scaled inside each split",
    taken: { run: "scaled/knn3" },
    avoided: { run: "in-fold/knn3" },
  },
  {
    title: "Allowing columns derived from the label",
    remedy: "naive Bayes on the best three, picked without those columns",
    taken: { model: "naiveBayes", best: 3, of: ALL_FEATURES },
    avoided: FAIRLY_PICKED,
  },
];

export const ENRON_STUDY: Study = {
  isPublished: true,
  features: TOP_THREE,
  ratio: RATIO,
  rankings: RANKINGS,
  groups: GROUPS,
  chosen: "top3/nb",
  grids: GRIDS,
  gridSplit: { testSize: 0.3, folds: 3 },
  shortcuts: SHORTCUTS,
};
