// The families that the portfolio draws on, each sized for a table's shape and an effort's budget.
import { Random } from "@sepal/linalg";
import {
  autoPrepare,
  baseline,
  baselineRegressor,
  clipToRange,
  type GradientBoostingOptions,
  gradientBoosting,
  gradientBoostingRegressor,
  kNeighbors,
  kNeighborsRegressor,
  logisticRegression,
  type ProjectionsOptions,
  projections,
  ridge,
  type TabularNetworkOptions,
  type TaskName,
  tabularNetwork,
  tabularNetworkRegressor,
} from "@sepal/models";
import type { TrainingSet } from "@sepal/models/contract";
import type { Budget } from "./budgets.js";
import type { Candidate } from "./candidate.js";
import { roundWork, type Shape, shapeOf } from "./shape.js";

export interface Families {
  baseline(): Candidate;
  /** `byFactors` asks for a product of effects, not a sum, where the target allows it. */
  boosting(leaves: number, options?: BoostingOptions, byFactors?: boolean): Candidate;
  network(name: string, options: NetworkOptions): Candidate;
  linear(penalty: number): Candidate;
  neighbours(): Candidate;
  /** The same candidate with sums of the columns added, if the table has room for them. */
  projected(candidate: Candidate, options?: ProjectionsOptions): Candidate;
}

type BoostingOptions = Omit<GradientBoostingOptions, "classWeight">;
type NetworkOptions = Omit<TabularNetworkOptions, "classWeight"> &
  Required<Pick<TabularNetworkOptions, "hiddenLayerSizes" | "dropout">>;

const FACTORIES = {
  classification: {
    baseline,
    boosting: gradientBoosting,
    network: tabularNetwork,
    neighbours: kNeighbors,
    linear: (penalty: number) => logisticRegression({ C: 1 / penalty }),
  },
  regression: {
    baseline: baselineRegressor,
    boosting: gradientBoostingRegressor,
    network: tabularNetworkRegressor,
    neighbours: kNeighborsRegressor,
    linear: (penalty: number) => ridge({ alpha: penalty }),
  },
} satisfies Record<TaskName, object>;

/** Rounds times the learning rate: the most that boosting needs, the least, and its wait for a gain. */
const BOOSTING_LENGTH = { most: 100, least: 15, wait: 2 };
const MOST_RATE = 0.4;
/** Trees get fewer leaves sooner than boosting gets fewer rounds than this. */
const LEAST_ROUNDS = 100;
const EPOCHS = { least: 6, most: 150 };
/** A network widens with the root of the rows times the outputs, from `from` on, up to `most` times. */
const WIDENING = { from: 25_000, most: 3 };
/** A widened network bears up to this much dropout. */
const WIDE_DROPOUT = 0.1;
/** Indicators for categories are dense, so a long table gets fewer of them. */
const INDICATORS = { cells: 2e7, perColumn: 32 };

/** Projections make a wider copy of the table for each fit, so a larger table goes without. */
const PROJECTED_CELLS = 1e7;

function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(value, most));
}

/** Where the budget allows too few rounds, each takes a larger step. */
function boostingSize(shape: Shape, budget: Budget, leaves: number): BoostingOptions {
  const leavesPerOutput = budget.leaves / shape.outputs;
  const maxLeafNodes = Math.floor(clamp(leavesPerOutput / LEAST_ROUNDS, 2, leaves));
  const maxIter = Math.ceil(
    Math.min(
      BOOSTING_LENGTH.most / budget.learningRate,
      leavesPerOutput / maxLeafNodes,
      budget.fitWork / roundWork(shape),
    ),
  );
  const learningRate = clamp(BOOSTING_LENGTH.least / maxIter, budget.learningRate, MOST_RATE);
  const nIterNoChange = Math.ceil(BOOSTING_LENGTH.wait / learningRate);
  return { maxLeafNodes, maxIter, learningRate, nIterNoChange };
}

/** Many rows of many classes have more detail than a small network can hold. */
function networkSize(
  { rows, outputs }: Shape,
  { rowVisits, networkWork }: Budget,
  { hiddenLayerSizes, dropout }: NetworkOptions,
): NetworkOptions {
  const epochsFor = (growth: number): number =>
    Math.round(clamp((growth * rowVisits) / rows, EPOCHS.least, EPOCHS.most));
  const wanted = clamp(Math.sqrt((rows * outputs) / WIDENING.from), 1, WIDENING.most);
  const work = rows * epochsFor(wanted) * hiddenLayerSizes[0] * hiddenLayerSizes[1];
  const growth = clamp(Math.sqrt(networkWork / work), 1, wanted);
  return {
    hiddenLayerSizes: hiddenLayerSizes.map((units) => 8 * Math.round((growth * units) / 8)),
    dropout: Math.max(dropout, Math.min(growth * dropout, WIDE_DROPOUT)),
    maxIter: epochsFor(growth),
  };
}

function isPositiveNumber(data: TrainingSet): boolean {
  return data.task.name === "regression" && data.task.targetsOf(data).every((value) => value > 0);
}

export function familiesFor(data: TrainingSet, budget: Budget, seed: number): Families {
  const factories = FACTORIES[data.task.name];
  const shape = shapeOf(data);
  const indicators = INDICATORS.cells / (shape.rows * shape.textCols);
  const native = autoPrepare();
  const scaled = autoPrepare({
    standardize: true,
    maxCategories: Math.floor(clamp(indicators, 1, INDICATORS.perColumn)),
  });
  // Members that draw alike would err alike.
  const seeds = new Random(seed);
  return {
    baseline: () => ({ name: "baseline", preparation: native, estimator: factories.baseline() }),
    boosting(leaves, options = {}, byFactors = false) {
      const size = boostingSize(shape, budget, leaves);
      const loss: object | false = byFactors && isPositiveNumber(data) && { loss: "poisson" };
      const kind = options.extraTrees ? "boosting with random cuts" : "boosting";
      return {
        name: `${loss ? "Poisson " : ""}${kind}, ${size.maxLeafNodes} leaves`,
        preparation: native,
        estimator: factories.boosting({
          earlyStopping: true,
          maxBins: 64,
          maxFeaturesPerTree: 0.5,
          seed: seeds.uint32(),
          ...size,
          ...loss,
          ...options,
        }),
      };
    },
    network: (name, options) => ({
      name,
      preparation: scaled,
      estimator: factories.network({
        seed: seeds.uint32(),
        ...options,
        ...networkSize(shape, budget, options),
      }),
    }),
    linear: (penalty) => ({
      name: `linear, penalty ${penalty}`,
      preparation: scaled,
      // Only a line has no bound on its error. The margin lets it still extend a trend.
      step: data.task.name === "regression" ? clipToRange({ margin: 1 }) : undefined,
      estimator: factories.linear(penalty),
    }),
    projected: (candidate, options) =>
      shape.rows * shape.cols > PROJECTED_CELLS
        ? candidate
        : {
            ...candidate,
            name: `${candidate.name}, with projections`,
            step: projections({ seed: seeds.uint32(), ...options }),
          },
    neighbours: () => ({
      name: "neighbours",
      preparation: scaled,
      estimator: factories.neighbours({ nNeighbors: 10, weights: "distance" }),
    }),
  };
}
