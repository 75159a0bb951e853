// What the boosting classifier and regressor do alike.
import { type Matrix, Random } from "@sepal/linalg";
import { type Rule, rules } from "@sepal/linalg/options";
import type { Contributions, Warn } from "../contract/definition.js";
import type { Features } from "../data/features.js";
import type { TrainingSet } from "../data/training-set.js";
import type { Routine } from "../runtime/job.js";
import { findHelpers, Team } from "../runtime/team.js";
import type { ImportanceDetails } from "../tree/averaged-trees.js";
import { type Tree, toShares } from "../tree/format/tree.js";
import { treeRule, treesRule } from "../tree/format/tree-rule.js";
import { sumLeaves } from "../tree/predict/sum-leaves.js";
import { treeShap } from "../tree/predict/tree-shap.js";
import { binColumns } from "./binning.js";
import { kernel, SQUARED } from "./boost.wasm.js";
import { Booster } from "./booster.js";
import { type Encoding, encodeRows } from "./categories.js";
import { COERCIONS } from "./coercion.js";
import { allocateLayout, makeRoomForBins } from "./layout.js";
import type { Objective } from "./objective.js";
import type { BoostingOptions } from "./options.js";
import { drawSamples, type Sample } from "./sample.js";
import { boostingWork, type StepName, stepsOf } from "./steps.js";
import { mostThreads } from "./tree-limits.js";

export interface GradientBoostingDetails extends ImportanceDetails {
  /** The number of rounds that it keeps. With early stopping, those up to the best. */
  readonly nIter: number;
  /** The held-out rows' loss before the first round and after each that was tried. Empty without early stopping. */
  readonly validationLosses: number[];
}

export interface BoostedTrees extends Encoding {
  readonly baseline: Float64Array;
  readonly trees: readonly Tree[];
  readonly importances: Float64Array;
  readonly validationLosses: Float64Array;
}

type Options = Required<BoostingOptions>;
type Rounds = Pick<BoostedTrees, "trees" | "importances" | "validationLosses">;

/** No recent round has improved on the one before them. */
function hasStalled(losses: readonly number[], nIterNoChange: number, tol: number): boolean {
  const reference = losses.length - nIterNoChange - 1;
  for (let round = reference + 1; reference >= 0 && round < losses.length; round++)
    if (losses[round] < losses[reference] - tol) return false;
  return reference >= 0;
}

function* allRounds(booster: Booster, { maxIter }: Options): Routine<Rounds> {
  const trees: Tree[] = [];
  for (let round = 1; round <= maxIter; round++) {
    yield* booster.round(trees);
    yield round / maxIter;
  }
  return { trees, importances: toShares(booster.gains()), validationLosses: new Float64Array(0) };
}

/** The rounds up to the one whose held-out loss is least. The first is always kept. */
function* bestRounds(booster: Booster, objective: Objective, options: Options): Routine<Rounds> {
  // With the root taken, every regressor's loss is in the target's unit.
  const inUnit = (loss: number): number => (objective.loss === SQUARED ? Math.sqrt(loss) : loss);
  const trees: Tree[] = [];
  const losses = [inUnit(yield* booster.heldOutLoss())];
  const { maxIter, nIterNoChange } = options;
  // On its own scale a regressor's loss starts near 1, unless the spread is tiny beside the rate.
  const tol = options.tol * (objective.classCount ? 1 : Math.min(1, losses[0]));
  let best = { round: 0, treeCount: 0, gains: booster.gains() };
  for (let round = 1; round <= maxIter && !hasStalled(losses, nIterNoChange, tol); round++) {
    yield* booster.round(trees);
    losses.push(inUnit(yield* booster.heldOutLoss()));
    if (round === 1 || losses[round] < losses[best.round])
      best = { round, treeCount: trees.length, gains: booster.gains() };
    yield round / maxIter;
  }
  return {
    trees: trees.slice(0, best.treeCount),
    importances: toShares(best.gains),
    validationLosses: Float64Array.from(losses, (loss) => loss * objective.scale),
  };
}

export function* boost(
  kind: string,
  data: TrainingSet,
  objectiveFor: (training: Sample) => Objective,
  options: Options,
  warn: Warn,
): Routine<BoostedTrees> {
  const random = new Random(options.seed);
  const samples = drawSamples(kind, data, options, random);
  const objective = objectiveFor(samples.training);
  const threads = mostThreads(samples.training, options);
  const helpers = threads > 1 ? yield* findHelpers() : undefined;
  const shardCount = Math.min(threads, 1 + (helpers?.count ?? 0));
  const [workspace, handle] = helpers ? kernel.acquireShared(helpers.owner) : [kernel.acquire()];
  let team: Team<StepName> | undefined;
  try {
    const layout = allocateLayout(workspace, samples, objective, options, shardCount);
    workspace.configure(layout.settings);
    team = new Team(stepsOf(workspace, layout));
    if (helpers && handle) {
      makeRoomForBins(workspace, layout);
      team.invite(helpers, shardCount, boostingWork, { handle, layout });
    }
    const { classCount } = objective;
    const context = { workspace, team, layout, samples, classCount, options, random, warn };
    const binning = yield* binColumns(context);
    const booster = new Booster(workspace, team, layout, objective, binning);
    yield* booster.start(samples, options.seed);
    const rounds = yield* samples.heldOut.rows.length > 0
      ? bestRounds(booster, objective, options)
      : allRounds(booster, options);
    return { baseline: objective.baseline, categories: binning.categories, ...rounds };
  } finally {
    if (!team || team.end()) workspace.release();
  }
}

/** For each row, the baseline plus the trees. */
export function scoresOf(state: BoostedTrees, features: Features): Matrix {
  const { baseline, trees } = state;
  return sumLeaves(trees, encodeRows(features, state), baseline.length, 1, baseline);
}

export function explainScores(
  state: BoostedTrees,
  features: Features,
  scale: Contributions["scale"],
): Contributions {
  const { baseline, trees } = state;
  const { base, values } = treeShap(trees, encodeRows(features, state), baseline.length);
  return { scale, base: baseline.map((score, output) => score + base[output]), values };
}

export function boostedTreesRule(cols: number, outputs: number): Rule<BoostedTrees> {
  const text = rules.rule<string>("a text", (value) => typeof value === "string");
  return rules.fields<BoostedTrees>({
    baseline: rules.floats(outputs),
    trees: treesRule(treeRule(cols, outputs, Number.isFinite)),
    categories: rules.listOfLength(rules.orNull(rules.listOf(rules.listOf(text))), cols),
    coercions: rules.optional(rules.listOfLength(rules.oneOf(...COERCIONS), cols)),
    missing: rules.optional(rules.rule<number>("a number", Number.isFinite)),
    importances: rules.floats(cols),
    validationLosses: rules.floats(),
  });
}

export const BOOSTING_DETAILS: {
  [Name in keyof GradientBoostingDetails]: (model: {
    readonly state: BoostedTrees;
  }) => GradientBoostingDetails[Name];
} = {
  featureImportances: ({ state }) => [...state.importances],
  nIter: ({ state: { trees, baseline } }) =>
    trees.length / (baseline.length > 2 ? baseline.length : 1),
  validationLosses: ({ state }) => [...state.validationLosses],
};
