import { Matrix, Random, SepalError } from "@sepal/linalg";
import { rules } from "@sepal/linalg/options";
import { predictInBlocks } from "../contract/blocks.js";
import type { Contributions, Warn } from "../contract/definition.js";
import { train } from "../contract/estimator.js";
import { checkTakesWeights, recordFor, withOptions } from "../contract/fitted.js";
import { decisionsOf, outputsOf } from "../contract/inference.js";
import { estimatorRule, modelRule } from "../contract/nested-rules.js";
import type { Features } from "../data/features.js";
import type { Routine } from "../runtime/job.js";
import { within } from "../runtime/routine.js";
import type { ClassWeightOption } from "../tasks/class-weight.js";
import { classWeightRule } from "../tasks/class-weight.js";
import type { Model } from "../tasks/classification-model.js";
import type { ClassificationSet, LearnedClassifier } from "../tasks/classifier.js";
import { type Classifier, defineClassifier } from "../tasks/classifier.js";
import { softmaxRows } from "../tasks/softmax.js";
import type { AveragedTrees, ImportanceDetails } from "../tree/averaged-trees.js";
import { decisionTree } from "../tree/decision-tree.js";
import type { Tree } from "../tree/format/tree.js";
import { treeShap } from "../tree/predict/tree-shap.js";
import { MAX_ESTIMATORS } from "../tree/tree-options.js";
import {
  type Algorithm,
  addVotes,
  leafProbabilities,
  voteScales,
  withLeafValues,
} from "./ada-boost-votes.js";
import {
  boostByProbability,
  boostMistakes,
  normalise,
  totalOf,
  weightedError,
} from "./ada-boost-weights.js";

export interface AdaBoostOptions extends ClassWeightOption {
  /**
   * The classifier to boost, which must take weights. null is a tree with one split.
   * @default null
   */
  readonly estimator?: Classifier | null;
  /**
   * The most rounds. Boosting ends sooner when a member is perfect, or no better than chance.
   * @default 50
   */
  readonly nEstimators?: number;
  /**
   * Scales each round's change to the weights.
   * @default 1
   */
  readonly learningRate?: number;
  /**
   * "SAMME" boosts on predicted classes, and "SAMME.R" on probabilities.
   * @default "SAMME"
   */
  readonly algorithm?: Algorithm;
  /**
   * Decides each member's seed.
   * @default 0
   */
  readonly seed?: number;
}

export interface AdaBoostDetails {
  /** The fitted members, in order. */
  readonly estimators: Model[];
  /** Each member's weight in the vote. */
  readonly estimatorWeights: number[];
  /** Each member's weighted error in its own round. */
  readonly estimatorErrors: number[];
  /** The members' importances, weighted as in the vote, or null if they have none. */
  readonly featureImportances: number[] | null;
}

export interface State {
  readonly members: readonly Model[];
  readonly voteWeights: Float64Array;
  readonly errors: Float64Array;
}

type Options = Required<AdaBoostOptions>;

function memberSpec(estimator: Classifier | null, seed: number): Classifier {
  if (!estimator) return decisionTree({ maxDepth: 1, seed });
  return "seed" in estimator.options ? withOptions(estimator, { seed }) : estimator;
}

function* boost(data: ClassificationSet, options: Options, warn: Warn): Routine<State> {
  const { estimator, nEstimators, learningRate, algorithm } = options;
  const { features, labels, classes } = data;
  const random = new Random(options.seed);
  const weights = data.weights?.slice() ?? new Float64Array(labels.length).fill(1);
  const members: Model[] = [];
  const voteWeights: number[] = [];
  const errors: number[] = [];
  for (let round = 1; round <= nEstimators; round++) {
    const total = totalOf(weights);
    if (!(Number.isFinite(total) && total > 0)) {
      warn(
        `adaBoost stopped after round ${round - 1}: the sample weights became ${total > 0 ? "infinite" : "0"}. Lower learningRate.`,
      );
      break;
    }
    normalise(weights, total, data.weights);
    const done = round / nEstimators;
    const spec = memberSpec(estimator, random.uint32());
    const fitting = train(spec, { ...data, weights });
    const member = (yield* within((round - 1) / nEstimators, done, fitting)) as Model;
    const probabilities = yield* within(done, done, predictInBlocks(member, features));
    const chosen = decisionsOf(member, probabilities) as Int32Array;
    const error = weightedError(weights, labels, chosen);

    let voteWeight = 1;
    if (error > 0 && algorithm === "SAMME") {
      if (error >= 1 - 1 / classes.length) break;
      voteWeight = learningRate * (Math.log((1 - error) / error) + Math.log(classes.length - 1));
      boostMistakes(weights, labels, chosen, voteWeight);
    } else if (error > 0) {
      boostByProbability(weights, labels, probabilities, learningRate);
    }
    member.warnings.forEach(warn);
    members.push(member);
    voteWeights.push(voteWeight);
    errors.push(error);
    if (error === 0) break;
    yield done;
  }
  if (members.length === 0) {
    warn(
      "adaBoost's first member is no better than chance, so every class gets the same probability. Give it a stronger estimator, or columns that vary.",
    );
  }
  return {
    members,
    voteWeights: Float64Array.from(voteWeights),
    errors: Float64Array.from(errors),
  };
}

function predictProba(
  { state, options, classes }: LearnedClassifier<AdaBoostOptions, State>,
  features: Features,
): Matrix {
  const scales = voteScales(options.algorithm, state.voteWeights, classes.length);
  const logits = new Matrix(features.rows, classes.length);
  state.members.forEach((member, index) => {
    addVotes(logits, options.algorithm, member, outputsOf(member, features), scales[index]);
  });
  return softmaxRows(logits);
}

/** A tree's vote depends on its leaf alone, so the votes are themselves a sum of trees. */
export function votingTrees(
  { state, options, classes }: LearnedClassifier<AdaBoostOptions, State>,
  features: Features,
): Tree[] {
  const scales = voteScales(options.algorithm, state.voteWeights, classes.length);
  return state.members.map((member, index) => {
    if (member.kind !== decisionTree.kind) {
      throw new SepalError(
        "unsupported",
        `adaBoost over ${member.kind} has no exact contributions. Boost decisionTree, or use permutationImportance.`,
      );
    }
    const [tree] = (recordFor(member, features).state as AveragedTrees).trees;
    const probabilities = leafProbabilities(tree, classes.length);
    const votes = new Matrix(probabilities.rows, probabilities.cols);
    addVotes(votes, options.algorithm, member, probabilities, scales[index]);
    return withLeafValues(tree, votes);
  });
}

function explain(
  model: LearnedClassifier<AdaBoostOptions, State>,
  features: Features,
): Contributions {
  return {
    scale: "logit",
    ...treeShap(votingTrees(model, features), features, model.classes.length),
  };
}

function featureImportances({
  state,
  columns,
}: LearnedClassifier<AdaBoostOptions, State>): number[] | null {
  const shares = state.members.map(
    (member) => (member as Partial<ImportanceDetails>).featureImportances,
  );
  if (shares.length === 0 || !shares.every(Array.isArray)) return null;
  const total = totalOf(state.voteWeights);
  return columns.map(
    (_, col) =>
      totalOf(state.voteWeights.map((voteWeight, index) => voteWeight * shares[index][col])) /
      total,
  );
}

/** Fits a classifier again and again, each time with more weight on the rows that it got wrong. */
export const adaBoost = defineClassifier<AdaBoostOptions, State, AdaBoostDetails>({
  kind: "adaBoost",
  options: {
    estimator: [rules.orNull(estimatorRule<Classifier>("classification")), null],
    nEstimators: [rules.integer(1, MAX_ESTIMATORS), 50],
    learningRate: [rules.positive(), 1],
    algorithm: [rules.oneOf("SAMME", "SAMME.R"), "SAMME"],
    seed: [rules.seed(), 0],
    classWeight: [classWeightRule(), null],
  },
  check: ({ estimator }) => estimator && checkTakesWeights(estimator),
  // The members refuse what they cannot use.
  accepts: { gaps: true, text: true, weights: true },
  members: ({ estimator }) => [memberSpec(estimator, 0)],
  fit: boost,
  predictProba,
  explain,
  saved: (model) =>
    rules.refined(
      rules.fields<State>({
        members: rules.listOf(modelRule<Model>(model)),
        voteWeights: rules.floats(
          undefined,
          (voteWeight) => voteWeight > 0 && Number.isFinite(voteWeight),
        ),
        errors: rules.floats(),
      }),
      "members that each have a weight",
      ({ members, voteWeights }) => voteWeights.length === members.length,
    ),
  version1: { state: ({ says, ...rest }: { says: unknown }) => ({ ...rest, voteWeights: says }) },
  details: {
    estimators: ({ state }) => [...state.members],
    estimatorWeights: ({ state }) => [...state.voteWeights],
    estimatorErrors: ({ state }) => [...state.errors],
    featureImportances,
  },
});
