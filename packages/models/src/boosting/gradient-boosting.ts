import { type Matrix, Random } from "@sepal/linalg";
import { rules } from "@sepal/linalg/options";
import type { Contributions } from "../contract/definition.js";
import { type Features, findFeatures } from "../data/features.js";
import { holdOut, weightedRows } from "../data/hold-out.js";
import type { Routine } from "../runtime/job.js";
import { requireTwoClasses } from "../tasks/classification.js";
import type { LearnedClassifier } from "../tasks/classifier.js";
import { type ClassificationSet, defineClassifier } from "../tasks/classifier.js";
import { softmaxRows } from "../tasks/softmax.js";
import type { ImportanceDetails } from "../tree/averaged-trees.js";
import { type Tree, toShares } from "../tree/format/tree.js";
import { treeRule, treesRule } from "../tree/format/tree-rule.js";
import { sumLeaves } from "../tree/predict/sum-leaves.js";
import { treeShap } from "../tree/predict/tree-shap.js";
import { kernel } from "./boost.wasm.js";
import { Booster, type BoostingData } from "./booster.js";
import { type Categories, encodeCategories, learnCategories } from "./categories.js";
import { findEdges } from "./edges.js";
import { BOOSTING_OPTIONS, type GradientBoostingOptions } from "./options.js";

export interface GradientBoostingDetails extends ImportanceDetails {
  /** The number of rounds, which early stopping may leave below `maxIter`. */
  readonly nIter: number;
  /** The held-out rows' log loss before the first round and after each. Empty without early stopping. */
  readonly validationLosses: number[];
}

interface State {
  readonly baseline: Float64Array;
  readonly trees: readonly Tree[];
  readonly categories: Categories;
  readonly importances: Float64Array;
  readonly validationLosses: Float64Array;
}

type Options = Required<GradientBoostingOptions>;
type Boosted = LearnedClassifier<GradientBoostingOptions, State>;

const AUTO_STOPPING_ROWS = 10_000;
/** More rows than this place the quantiles no better. */
const BINNING_ROWS = 200_000;
/** The least share of the weight that a class starts from, so that its logit is finite. */
const MIN_PRIOR = 10 * Number.EPSILON;

function priorLogits(
  { classes, labels, weights }: ClassificationSet,
  rows: Int32Array,
): Float64Array {
  const totals = new Float64Array(classes.length);
  for (let i = 0; i < rows.length; i++) totals[labels[rows[i]]] += weights ? weights[rows[i]] : 1;
  const logs = toShares(totals).map((prior) => Math.log(Math.max(prior, MIN_PRIOR)));
  return logs.map((log) => log - logs[0]);
}

/** Learns categories and bin edges from the rows that are not held out. */
function* prepare(
  data: ClassificationSet,
  options: Options,
): Routine<BoostingData & { categories: Categories }> {
  const { features, labels, weights } = data;
  const random = new Random(options.seed);
  const rows = weightedRows(data);
  const stops =
    options.earlyStopping === "auto" ? rows.length > AUTO_STOPPING_ROWS : options.earlyStopping;
  const { kept: training, heldOut } = stops
    ? holdOut("gradientBoosting", data, rows, options.validationFraction, random)
    : { kept: rows, heldOut: new Int32Array(0) };

  const coded = new Set(findFeatures(features, options.categoricalFeatures));
  const categories: (string[] | null)[] = [];
  for (const [col, { kind }] of features.columns.entries()) {
    const isCategorical = kind === "string" || coded.has(col);
    categories.push(
      isCategorical ? learnCategories(features, col, training, options.maxBins) : null,
    );
    yield;
  }
  const X = encodeCategories(features, categories);

  const sample =
    training.length > BINNING_ROWS
      ? random.shuffle(training.slice()).slice(0, BINNING_ROWS).sort()
      : training;
  const edges: number[][] = [];
  for (const [col, known] of categories.entries()) {
    edges.push(
      known?.slice(1).map((_, bin) => bin + 1.5) ?? findEdges(X, col, sample, options.maxBins),
    );
    yield;
  }
  const baseline = priorLogits(data, training);
  const categorical = categories.map(Boolean);
  return { X, edges, categorical, categories, labels, weights, training, heldOut, baseline };
}

/** No recent round has improved on the one before them. */
function hasStalled(losses: readonly number[], { nIterNoChange, tol }: Options): boolean {
  const reference = losses.at(-nIterNoChange - 1);
  return (
    reference !== undefined && losses.slice(-nIterNoChange).every((loss) => loss >= reference - tol)
  );
}

function* fit(data: ClassificationSet, options: Options): Routine<State> {
  requireTwoClasses(data, "gradientBoosting");
  const prepared = yield* prepare(data, options);
  const workspace = kernel.acquire();
  try {
    const booster = new Booster(workspace, prepared, options);
    yield* booster.binColumns();
    const trees: Tree[] = [];
    const stops = prepared.heldOut.length > 0;
    const losses = stops ? [booster.heldOutLoss()] : [];
    for (let round = 1; round <= options.maxIter && !hasStalled(losses, options); round++) {
      trees.push(...(yield* booster.round()));
      if (stops) losses.push(booster.heldOutLoss());
      yield round / options.maxIter;
    }
    const { baseline, categories } = prepared;
    const importances = toShares(booster.gains());
    return {
      baseline,
      trees,
      categories,
      importances,
      validationLosses: Float64Array.from(losses),
    };
  } finally {
    workspace.release();
  }
}

function predictProba(
  { state: { baseline, trees, categories } }: Boosted,
  features: Features,
): Matrix {
  const logits = sumLeaves(trees, encodeCategories(features, categories), baseline.length);
  const { data, cols } = logits;
  for (let start = 0; start < data.length; start += cols) {
    for (let code = 0; code < cols; code++) data[start + code] += baseline[code];
  }
  return softmaxRows(logits);
}

function explain(
  { state: { baseline, trees, categories } }: Boosted,
  features: Features,
): Contributions {
  const { base, values } = treeShap(trees, encodeCategories(features, categories), baseline.length);
  return { scale: "logit", base: baseline.map((logit, code) => logit + base[code]), values };
}

/** Boosted trees on binned columns, grown leaf by leaf (Ke and others, 2017). It takes gaps and text. */
export const gradientBoosting = defineClassifier<
  GradientBoostingOptions,
  State,
  GradientBoostingDetails
>({
  kind: "gradientBoosting",
  options: BOOSTING_OPTIONS,
  accepts: { gaps: true, text: true, weights: true },
  fit,
  predictProba,
  explain,
  saved: ({ classes, columns }) =>
    rules.fields<State>({
      baseline: rules.floats(classes.length),
      trees: treesRule(treeRule(columns.length, classes.length, Number.isFinite)),
      categories: rules.listOfLength(
        rules.orNull(
          rules.listOf(rules.rule<string>("a text", (text) => typeof text === "string")),
        ),
        columns.length,
      ),
      importances: rules.floats(columns.length),
      validationLosses: rules.floats(),
    }),
  details: {
    featureImportances: ({ state }) => [...state.importances],
    nIter: ({ state, classes }) => state.trees.length / (classes.length === 2 ? 1 : classes.length),
    validationLosses: ({ state }) => [...state.validationLosses],
  },
});
