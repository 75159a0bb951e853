import type { DataName } from "./tables.js";
import type { Estimator, Work } from "./work.js";

export interface Case {
  readonly name: string;
  readonly data: DataName;
  readonly work: Work;
  readonly threads?: number;
  readonly peers: readonly string[];
  /** For a peer, the least that its time should be as a multiple of ours. */
  readonly targets?: Readonly<Record<string, number>>;
}

/** Sepal itself without a pool, as the peer of a case that has one. */
export const ONE_THREAD = "Sepal, 1 thread";
const SKLEARN = "scikit-learn";
const INTEL = "Intel extension";
const BOOSTERS = [SKLEARN, "LightGBM", "XGBoost"];

const tree = { model: "decisionTree" };
const forest = { model: "randomForest", options: { nEstimators: 20 } };
const extra = { model: "extraTrees", options: { nEstimators: 20 } };
const ada = { model: "adaBoost", options: { nEstimators: 50 } };
const bayes = { model: "gaussianNB" };
const neighbors = { model: "kNeighbors" };
const logistic = { model: "logisticRegression" };
const network = { model: "mlp", options: { hiddenLayerSizes: [100], maxIter: 10 } };
const wideNetwork = { model: "mlp", options: { hiddenLayerSizes: [512], maxIter: 3 } };
const boosting = {
  model: "gradientBoosting",
  options: { maxIter: 100, maxLeafNodes: 31, earlyStopping: false },
};
const shortBoosting = { ...boosting, options: { ...boosting.options, maxIter: 10 } };
const irisNetwork = {
  model: "mlp",
  options: {
    hiddenLayerSizes: [8],
    activation: "logistic",
    output: "sigmoid",
    weightInit: "normal",
    targetSmoothing: 0.02,
    solver: "sgd",
    batchSize: "full",
    learningRateInit: 0.1,
    momentum: 0,
    alpha: 0,
    shuffle: false,
    maxIter: 5000,
    nIterNoChange: null,
  },
};
const enronModels = [
  bayes,
  tree,
  { model: "kNeighbors", options: { nNeighbors: 3 } },
  { model: "randomForest", options: { nEstimators: 10 } },
  { model: "adaBoost", options: { estimator: tree } },
];
const search = {
  type: "search",
  model: "decisionTree",
  grid: { maxDepth: [4, 8, 12], minSamplesLeaf: [1, 10] },
} satisfies Work;
const enronSearch = {
  type: "search",
  model: "randomForest",
  grid: {
    nEstimators: [2, 3, 4],
    minSamplesSplit: [2, 3, 4],
    maxDepth: Array.from({ length: 13 }, (_, index) => index + 2),
    minSamplesLeaf: [1, 2, 3, 4],
    seed: [0, 10, 23, 36, 42],
    criterion: ["entropy", "gini"],
  },
} satisfies Work;

function regressor({ model, options }: Estimator): Estimator {
  return { model: `${model}Regressor`, options };
}
const ridge = { model: "ridge" };
const lasso = { model: "elasticNet", options: { alpha: 0.01, l1Ratio: 1 } };

type CaseMaker = (
  estimator: Estimator,
  data: DataName,
  peers?: string[],
  targets?: Case["targets"],
) => Case;

/** Makes cases of one type, each named after its model, the type and the data. */
function casesOf(type: "fit" | "predict" | "transform" | "save"): CaseMaker {
  return (estimator, data, peers = [SKLEARN], targets = {}) => ({
    name: `${estimator.model} ${type}, ${data}`,
    data,
    work: { type, ...estimator },
    peers,
    targets,
  });
}
const [fit, predict, transform, save] = (["fit", "predict", "transform", "save"] as const).map(
  casesOf,
);

function onTwoThreads(name: string, work: Work, target?: number): Case {
  const targets = target ? { [ONE_THREAD]: target } : undefined;
  return {
    name: `${name}, 2 threads`,
    data: "medium",
    work,
    threads: 2,
    peers: [ONE_THREAD],
    targets,
  };
}

function read(file: string, target?: number): Case {
  const targets = target ? { pandas: target } : undefined;
  return {
    name: `read ${file}`,
    data: "files",
    work: { type: "read", file },
    peers: ["pandas"],
    targets,
  };
}

function command(line: string, data: DataName = "none"): Case {
  const [program, ...args] = line.split(" ");
  const main =
    program === "sepal" ? "packages/cli/dist/bin/main.js" : `apps/${program}/dist/main.js`;
  const start = program === "node" ? [] : [main];
  return { name: line, data, work: { type: "command", args: [...start, ...args] }, peers: [] };
}

export const CASES: readonly Case[] = [
  {
    name: "five models on 1,000 Enron folds",
    data: "enron",
    work: { type: "folds", estimators: enronModels, splits: 1000 },
    peers: [SKLEARN],
    targets: { [SKLEARN]: 20 },
  },
  { ...fit(irisNetwork, "iris", ["NumPy"], { NumPy: 3 }), name: "the Iris study's 5,000 epochs" },

  fit(tree, "medium", [SKLEARN], { [SKLEARN]: 4 }),
  fit(forest, "medium", [SKLEARN, INTEL], { [SKLEARN]: 5, [INTEL]: 1 }),
  fit(extra, "medium", [SKLEARN, INTEL]),
  fit(ada, "medium", [SKLEARN], { [SKLEARN]: 15 }),
  fit(boosting, "medium", BOOSTERS, Object.fromEntries(BOOSTERS.map((peer) => [peer, 1.3]))),
  fit(bayes, "medium", [SKLEARN, "deepbox"], { [SKLEARN]: 3 }),
  fit(logistic, "medium", [SKLEARN, INTEL], { [SKLEARN]: 2 }),
  fit(network, "medium", [SKLEARN], { [SKLEARN]: 2 }),
  fit(neighbors, "medium"),
  fit({ model: "baseline" }, "medium"),
  {
    ...fit(bayes, "medium"),
    name: "gaussianNB fit, medium, from nested arrays",
    work: { type: "fit", ...bayes, input: "arrays" },
  },

  predict(forest, "medium", [SKLEARN, INTEL], { [SKLEARN]: 2 }),
  {
    ...predict(forest, "medium", [SKLEARN], { [SKLEARN]: 50 }),
    name: "randomForest predict, one row",
    work: { type: "predict", ...forest, rows: 1 },
  },
  predict(neighbors, "medium", [SKLEARN, INTEL], { [SKLEARN]: 2, [INTEL]: 1 }),
  predict(boosting, "medium", BOOSTERS),
  ...[tree, extra, ada, bayes, logistic, network].map((model) => predict(model, "medium")),

  ...[tree, forest, bayes, logistic].map((model) => fit(model, "small", [SKLEARN, "deepbox"])),
  predict(neighbors, "small", [SKLEARN, "deepbox"]),
  ...[tree, forest, logistic, network].map((model) => fit(model, "digits")),
  predict(neighbors, "digits"),
  ...[tree, forest, bayes, logistic, wideNetwork].map((model) => fit(model, "wide")),
  fit(shortBoosting, "wide", BOOSTERS),
  predict(neighbors, "wide"),
  ...[tree, forest].flatMap((model) => [fit(model, "few-valued"), fit(model, "skewed")]),
  fit(boosting, "few-valued", ["LightGBM"]),
  fit(forest, "incomplete"),
  // Peers that would take half a minute are left out. These cases are for the growth in our time.
  ...[tree, forest, extra, ada, boosting, network].map((model) => fit(model, "tall", [])),
  ...[bayes, logistic].map((model) => fit(model, "tall")),

  fit(regressor(tree), "numeric medium", [SKLEARN], { [SKLEARN]: 6 }),
  fit(regressor(forest), "numeric medium", [SKLEARN, INTEL], { [SKLEARN]: 6, [INTEL]: 2 }),
  fit(regressor(extra), "numeric medium"),
  fit(regressor(boosting), "numeric medium", BOOSTERS, { LightGBM: 1.5 }),
  fit(ridge, "numeric medium", [SKLEARN, INTEL], { [SKLEARN]: 1 }),
  ...[{ model: "linearRegression" }, lasso, regressor(network)].map((model) =>
    fit(model, "numeric medium"),
  ),
  ...[ridge, regressor(neighbors)].map((model) => predict(model, "numeric medium")),
  predict(regressor(boosting), "numeric medium", BOOSTERS),
  ...[ridge, lasso].map((model) => fit(model, "numeric wide")),
  ...[...[tree, forest, boosting].map(regressor), ridge].map((model) =>
    fit(model, "numeric tall", []),
  ),

  ...["minMaxScaler", "standardScaler", "signedLog", "selectKBest", "pca"].map((model) =>
    transform({ model }, "medium"),
  ),
  transform({ model: "imputer" }, "incomplete"),
  transform({ model: "oneHot" }, "few-valued"),
  save(forest, "medium"),
  {
    name: "matmul, 512×512",
    data: "square",
    work: { type: "matmul" },
    peers: ["numpy-ts", "ml-matrix", "NumPy"],
    targets: { "numpy-ts": 1.2 },
  },

  onTwoThreads("randomForest fit", { type: "fit", ...forest }, 1.7),
  { ...onTwoThreads("gridSearch of Enron's 4,680 forests", enronSearch, 1.7), data: "enron" },
  onTwoThreads("gridSearch of 6 trees", search, 1.7),
  onTwoThreads("kNeighbors predict", { type: "predict", ...neighbors }),

  read("table.csv", 0.5),
  read("500MB.csv", 0.5),
  ...["csv.gz", "parquet", "arrow", "json", "jsonl", "xlsx", "arff", "pkl"].map((format) =>
    read(`table.${format}`),
  ),

  command("node --eval 0"),
  command("iris-cli predict 5.1 3.5 1.4 0.2"),
  command("iris-cli"),
  command("sepal train --model forest --data DATA/table.csv", "files"),
  command("enron-report --sample --out DATA/report.html"),
  command("enron-report --out DATA/report.html", "enron"),
];
