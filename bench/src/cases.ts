import * as e from "./estimators.js";
import { type DataName, realTables } from "./tables.js";
import type { Estimator, ImportWork, Work } from "./work.js";

/** With a peer, the least that its figure should be as a multiple of ours. Without, our most. */
export interface Target {
  readonly of: "first" | "second" | "warm" | "bytes";
  readonly bound: number;
  readonly peer?: string;
}

export interface Case {
  readonly name: string;
  readonly data: DataName;
  readonly work: Work;
  readonly threads?: number;
  readonly peers: readonly string[];
  readonly targets?: readonly Target[];
}

/** The cases of one printed table. */
export interface Section {
  readonly title: string;
  readonly cases: readonly Case[];
  /** Targets for the geometric mean of the cases' ratios, and for the worst of them. */
  readonly overall?: Readonly<Record<"mean" | "worst", readonly Target[]>>;
}

/** Sepal itself without a pool, as the peer of a case that has one. */
export const ONE_THREAD = "Sepal, 1 thread";
const SKLEARN = "scikit-learn";
const INTEL = "Intel extension";
const LIGHTGBM = "LightGBM";
const XGBOOST = "XGBoost";
const BOOSTERS = [SKLEARN, LIGHTGBM, XGBOOST];

function first(bound: number, peer = SKLEARN): Target {
  return { of: "first", bound, peer };
}

function warm(bound: number, peer = SKLEARN): Target {
  return { of: "warm", bound, peer };
}

type CaseMaker = (model: Estimator, data: DataName, peers?: string[], ...targets: Target[]) => Case;

/** Makes cases of one type, each named after its model, the type and the data. */
const [fit, predict, transform, save, compile] = (
  ["fit", "predict", "transform", "save", "compile"] as const
).map(
  (type): CaseMaker =>
    (estimator, data, peers = [SKLEARN], ...targets) => ({
      name: `${estimator.model} ${type}, ${data}`,
      data,
      work: { type, ...estimator },
      peers,
      targets,
    }),
);

function onTwoThreads(name: string, data: DataName, work: Work, least?: number): Case {
  const targets = least ? [warm(least, ONE_THREAD)] : [];
  return { name: `${name}, 2 threads`, data, work, threads: 2, peers: [ONE_THREAD], targets };
}

/** A peer's model, and the limit on the size of its trees. */
type Trees = readonly [peer: string, size: number, unit: "leaves" | "levels"];

/** As each library grows them by default. */
const USUAL_TREES: readonly Trees[] = [
  [LIGHTGBM, 31, "leaves"],
  [XGBOOST, 6, "levels"],
];

function imported(
  [peer, size, unit]: Trees,
  { rows = 10_000, withLoading }: Partial<ImportWork> = {},
  table?: (typeof tables)[number],
): Case {
  const { model, options } = table?.isNumeric === false ? e.boosting : e.regressor(e.boosting);
  const subject = table?.name ?? `${size} ${unit}`;
  const file = `${peer} ${subject}.${peer === LIGHTGBM ? "txt" : "ubj"}`;
  const limit = unit === "leaves" ? { maxLeafNodes: size } : { maxDepth: size };
  const count = rows === 1 ? "1 row" : `${rows.toLocaleString("en")} rows`;
  const estimator = { model, options: { ...options, ...limit } };
  return {
    name: `${peer}, ${subject}, ${count}${withLoading ? ", with loading" : ""}`,
    data: table ? "none" : "numeric medium",
    work: { type: "import", peer, file, table, rows, withLoading, ...estimator },
    peers: [peer],
    targets: withLoading ? [] : [first(2, peer), warm(2, peer)],
  };
}

function read(file: string, least?: number): Case {
  const work = { type: "read", file } as const;
  const targets = least ? [warm(least, "pandas")] : [];
  return { name: `read ${file}`, data: "files", work, peers: ["pandas"], targets };
}

function command(line: string, data: DataName = "none"): Case {
  const [program, ...args] = line.split(" ");
  const main =
    program === "sepal" ? "packages/cli/dist/bin/main.js" : `apps/${program}/dist/main.js`;
  const start = program === "node" ? [] : [main];
  return { name: line, data, work: { type: "command", args: [...start, ...args] }, peers: [] };
}

const tables = await realTables();

const onRealTables = tables.map(
  ({ name, ...table }): Case => ({
    name,
    data: "none",
    work: { type: "table", ...table, ...(table.isNumeric ? e.regressor(e.boosting) : e.boosting) },
    peers: [LIGHTGBM],
  }),
);

const fitting: Case[] = [
  {
    name: "five models on 1,000 Enron folds",
    data: "enron",
    work: { type: "folds", estimators: e.enronModels, splits: 1000 },
    peers: [SKLEARN],
    targets: [first(20)],
  },
  {
    ...fit(e.irisNetwork, "iris", ["NumPy"], warm(3, "NumPy")),
    name: "the Iris study's 5,000 epochs",
  },
  fit(e.tree, "medium", [SKLEARN], warm(4)),
  fit(e.tree, "30,000 alternating labels", [SKLEARN], first(1)),
  fit(e.forest, "medium", [SKLEARN, INTEL], warm(5), warm(1, INTEL)),
  fit(e.extra, "medium"),
  fit(e.ada, "medium", [SKLEARN], warm(15)),
  fit(e.boosting, "medium", BOOSTERS, ...BOOSTERS.map((peer) => warm(1.3, peer))),
  fit(e.boosting, "180 two-valued columns", [LIGHTGBM], warm(1.2, LIGHTGBM)),
  fit(e.bayes, "38,000×27", [SKLEARN], first(3), { ...first(3), of: "second" }),
  {
    ...fit(e.bayes, "medium"),
    name: "gaussianNB fit, medium, from nested arrays",
    work: { type: "fit", ...e.bayes, input: "arrays" },
  },
  fit(e.logistic, "medium", [SKLEARN, INTEL], warm(2)),
  fit(e.network, "medium", [SKLEARN], warm(2)),
  fit(e.regressor(e.tree), "numeric medium", [SKLEARN], warm(6)),
  fit(e.regressor(e.forest), "numeric medium", [INTEL], warm(2, INTEL)),
  fit(e.regressor(e.boosting), "numeric medium", [LIGHTGBM], warm(1.5, LIGHTGBM)),
  fit(e.ridge, "numeric medium", [SKLEARN], warm(1)),
  fit(e.lasso, "numeric medium"),
  ...[e.forest, e.logistic, e.wideNetwork].map((model) => fit(model, "wide")),
  fit(e.ridge, "numeric wide"),
  ...[e.forest, e.logistic].map((model) => fit(model, "small", [SKLEARN, "deepbox"])),
  // For the growth in our time, so they need no peer.
  ...[e.regressor(e.tree), e.regressor(e.boosting), e.ridge].map((model) =>
    fit(model, "numeric tall", []),
  ),
];

const predicting: Case[] = [
  predict(e.forest, "medium", [SKLEARN, INTEL], warm(2)),
  {
    ...predict(e.forest, "7,000×20", [SKLEARN], warm(50)),
    name: "randomForest predict, one row",
    work: { type: "predict", ...e.forest, rows: 1 },
  },
  predict(e.boosting, "medium", [LIGHTGBM, XGBOOST]),
  predict(e.neighbors, "medium", [SKLEARN, INTEL], warm(2), warm(1, INTEL)),
  predict(e.neighbors, "wide"),
  ...[e.bayes, e.logistic, e.network].map((model) => predict(model, "medium")),
];

const threads: Case[] = [
  {
    ...fit(e.boosting, "300,000×24", [LIGHTGBM], first(1.6, LIGHTGBM)),
    name: "gradientBoosting fit, 300,000×24, 2 threads each",
    threads: 2,
  },
  onTwoThreads("randomForest fit", "medium", { type: "fit", ...e.forest }, 1.7),
  onTwoThreads("gridSearch of 6 trees", "medium", e.search, 1.7),
  onTwoThreads("gridSearch of Enron's 4,680 forests", "enron", e.enronSearch, 1.7),
  onTwoThreads("kNeighbors predict", "medium", { type: "predict", ...e.neighbors }, 1.7),
  onTwoThreads("autoClassifier fit", "binary", { type: "fit", model: "autoClassifier" }),
];

const shipping: Case[] = [
  {
    ...save(e.forest, "medium", [SKLEARN], { of: "warm", bound: 0.031 }),
    name: "save 20 trees, medium",
  },
  {
    ...save({ model: "randomForest" }, "7,000×20", [SKLEARN], { of: "bytes", bound: 3.5e6 }),
    name: "save 100 trees, 7,000×20",
  },
  compile(e.logistic, "binary", [], { of: "bytes", bound: 4e3 }),
  compile(e.boosting, "binary", [], { of: "bytes", bound: 40e3 }, { of: "warm", bound: 20e-6 }),
];

const importing: Case[] = [
  ...USUAL_TREES.flatMap((trees) => [
    ...[1, 100, 1000, 10_000].map((rows) => imported(trees, { rows })),
    imported(trees, { withLoading: true }),
  ]),
  imported([LIGHTGBM, 255, "leaves"]),
  ...[31, 255].map((leaves) => imported([XGBOOST, leaves, "leaves"])),
  ...[8, 11].map((levels) => imported([XGBOOST, levels, "levels"])),
  ...tables
    .filter(({ name }) => ["spam", "churn", "ames", "satellite"].includes(name))
    .flatMap((table) =>
      USUAL_TREES.flatMap((trees) => [
        ...[1, 20_000].map((rows) => imported(trees, { rows }, table)),
        imported(trees, { rows: 20_000, withLoading: true }, table),
      ]),
    ),
];

const compiledOnRealTables = tables.flatMap(({ name, ...table }): Case[] => {
  const compiled = (estimator: Estimator, ...targets: Target[]): Case => ({
    name: `${estimator.model} compile, ${name}`,
    data: "none",
    work: { type: "compileTable", ...table, ...estimator },
    peers: [],
    targets,
  });
  const boosting = table.isNumeric ? e.regressor(e.boosting) : e.boosting;
  return [
    table.isNumeric ? compiled(e.ridge) : compiled(e.logistic, { of: "bytes", bound: 4e3 }),
    compiled(boosting, { of: "bytes", bound: 40e3 }, { of: "warm", bound: 20e-6 }),
  ];
});

const transforming: Case[] = [
  ...["standardScaler", "selectKBest", "pca"].map((model) => transform({ model }, "medium")),
  transform({ model: "imputer" }, "incomplete"),
  transform({ model: "oneHot" }, "few-valued"),
  {
    name: "matmul, 512×512",
    data: "square",
    work: { type: "matmul" },
    peers: ["numpy-ts", "NumPy"],
    targets: [warm(1.2, "numpy-ts")],
  },
];

export const SECTIONS: readonly Section[] = [
  {
    title: "Boosting on real tables",
    cases: onRealTables,
    overall: { mean: [first(1.5, LIGHTGBM), warm(2.2, LIGHTGBM)], worst: [warm(1.2, LIGHTGBM)] },
  },
  { title: "Fitting", cases: fitting },
  { title: "Predicting", cases: predicting },
  { title: "Two threads", cases: threads },
  { title: "Imported models", cases: importing },
  { title: "Saved and compiled models", cases: shipping },
  { title: "Compiled models of real tables", cases: compiledOnRealTables },
  { title: "Transformers", cases: transforming },
  {
    title: "Files",
    cases: [
      ...["csv", "parquet", "arrow"].map((format) => read(`table.${format}`, 0.5)),
      ...["csv.gz", "json", "xlsx", "arff", "pkl"].map((format) => read(`table.${format}`)),
      read("500MB.csv"),
    ],
  },
  {
    title: "Commands",
    cases: [
      command("node --eval 0"),
      command("iris-cli predict 5.1 3.5 1.4 0.2"),
      command("iris-cli"),
      command("sepal train --model forest --data DATA/table.csv", "files"),
      command("enron-report --out DATA/report.html", "enron"),
    ],
  },
];
