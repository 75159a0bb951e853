import {
  adaBoost,
  type Classifier,
  decisionTree,
  gaussianNB,
  kNeighbors,
  randomForest,
} from "@sepal/models";

export type Options = Readonly<Record<string, number | string>>;

/** Min-max scaling: none, learnt from every row before splitting, or from training rows only. */
export type Scaling = "none" | "whole-table" | "in-fold";

export type ModelKind =
  "naiveBayes" | "tree" | "neighbours" | "forest" | "boostedTrees" | "boostedStumps";

interface Family {
  readonly title: string;
  /** A seed among the options wins over the run's. */
  build(options: Options, seed: number): Classifier;
}

/** The models that a replayed study can name. */
export const MODELS: Record<ModelKind, Family> = {
  naiveBayes: { title: "naive Bayes", build: () => gaussianNB() },
  tree: { title: "decision tree", build: (options, seed) => decisionTree({ seed, ...options }) },
  neighbours: { title: "nearest neighbours", build: (options) => kNeighbors({ ...options }) },
  forest: { title: "random forest", build: (options, seed) => randomForest({ seed, ...options }) },
  boostedTrees: {
    title: "AdaBoost over trees",
    build: (options, seed) => adaBoost({ estimator: decisionTree(), seed, ...options }),
  },
  boostedStumps: {
    title: "AdaBoost over stumps",
    build: (options, seed) => adaBoost({ seed, ...options }),
  },
};
