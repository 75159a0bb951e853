import { Matrix, Random, SepalError } from "@sepal/linalg";
import { Classifier, defineClassifier, train } from "../contract/classifier.js";
import type { Contributions, Learned, Warn } from "../contract/definition.js";
import type { Features } from "../contract/features.js";
import { checkTakesWeights, recordFor } from "../contract/fitted.js";
import { decisionsOf, probabilitiesInBlocks, probabilitiesOf } from "../contract/inference.js";
import type { Model } from "../contract/model.js";
import { classifierRule, modelRule } from "../contract/nested-rules.js";
import type { ClassWeightOption } from "../contract/options.js";
import { type Routine, within } from "../contract/routine.js";
import * as rules from "../contract/rules.js";
import { softmaxRows } from "../contract/softmax.js";
import type { TrainingSet } from "../contract/training-set.js";
import type { AveragedTrees, ImportanceDetails } from "../tree/averaged-trees.js";
import { decisionTree } from "../tree/decision-tree.js";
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
  /** Each member's say in the vote. */
  readonly estimatorWeights: number[];
  /** Each member's weighted error in its own round. */
  readonly estimatorErrors: number[];
  /** The members' importances, weighted by their say, or null if they have none. */
  readonly featureImportances: number[] | null;
}

interface State {
  readonly members: readonly Model[];
  readonly says: Float64Array;
  readonly errors: Float64Array;
}

type Options = Required<AdaBoostOptions>;

function memberSpec(estimator: Classifier | null, seed: number): Classifier {
  if (!estimator) return decisionTree({ maxDepth: 1, seed });
  const { definition, options } = estimator;
  return "seed" in options ? new Classifier(definition, { ...options, seed }) : estimator;
}

function* boost(data: TrainingSet, options: Options, warn: Warn): Routine<State> {
  const { estimator, nEstimators, learningRate, algorithm } = options;
  const { features, labels, classes } = data;
  const random = new Random(options.seed);
  const weights = data.weights?.slice() ?? new Float64Array(labels.length).fill(1);
  const members: Model[] = [];
  const says: number[] = [];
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
    const member = yield* within(
      (round - 1) / nEstimators,
      done,
      train(spec, { ...data, weights }),
    );
    const probabilities = yield* within(done, done, probabilitiesInBlocks(member, features));
    const chosen = decisionsOf(member, probabilities);
    const error = weightedError(weights, labels, chosen);

    let say = 1;
    if (error > 0 && algorithm === "SAMME") {
      if (error >= 1 - 1 / classes.length) break;
      say = learningRate * (Math.log((1 - error) / error) + Math.log(classes.length - 1));
      boostMistakes(weights, labels, chosen, say);
    } else if (error > 0) {
      boostByProbability(weights, labels, probabilities, learningRate);
    }
    member.warnings.forEach(warn);
    members.push(member);
    says.push(say);
    errors.push(error);
    if (error === 0) break;
    yield done;
  }
  if (members.length === 0) {
    warn(
      "adaBoost's first member is no better than chance, so every class gets the same probability. Give it a stronger estimator, or columns that vary.",
    );
  }
  return { members, says: Float64Array.from(says), errors: Float64Array.from(errors) };
}

function predictProba(
  { state, options, classes }: Learned<AdaBoostOptions, State>,
  features: Features,
): Matrix {
  const scales = voteScales(options.algorithm, state.says, classes.length);
  const logits = new Matrix(features.rows, classes.length);
  state.members.forEach((member, index) => {
    addVotes(logits, options.algorithm, member, probabilitiesOf(member, features), scales[index]);
  });
  return softmaxRows(logits);
}

/** A tree's vote depends on its leaf alone, so the votes are themselves a sum of trees. */
function explain(
  { state, options, classes }: Learned<AdaBoostOptions, State>,
  features: Features,
): Contributions {
  const scales = voteScales(options.algorithm, state.says, classes.length);
  const trees = state.members.map((member, index) => {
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
  return { scale: "logit", ...treeShap(trees, features, classes.length) };
}

function featureImportances({ state, columns }: Learned<AdaBoostOptions, State>): number[] | null {
  const shares = state.members.map(
    (member) => (member as Partial<ImportanceDetails>).featureImportances,
  );
  if (shares.length === 0 || !shares.every(Array.isArray)) return null;
  const total = totalOf(state.says);
  return columns.map(
    (_, col) => totalOf(state.says.map((say, index) => say * shares[index][col])) / total,
  );
}

/** Fits a classifier again and again, each time with more weight on the rows that it got wrong. */
export const adaBoost = defineClassifier<AdaBoostOptions, State, AdaBoostDetails>({
  kind: "adaBoost",
  options: {
    estimator: [rules.orNull(classifierRule()), null],
    nEstimators: [rules.integer(1, MAX_ESTIMATORS), 50],
    learningRate: [rules.positive(), 1],
    algorithm: [rules.oneOf("SAMME", "SAMME.R"), "SAMME"],
    seed: [rules.seed(), 0],
    classWeight: [rules.classWeight(), null],
  },
  check: ({ estimator }) => estimator && checkTakesWeights(estimator),
  // The members refuse what they cannot use.
  accepts: { gaps: true, text: true, weights: true },
  fit: boost,
  predictProba,
  explain,
  saved: ({ classes }) =>
    rules.refined(
      rules.fields<State>({
        members: rules.listOf(modelRule(classes)),
        says: rules.floats(undefined, (say) => say > 0 && Number.isFinite(say)),
        errors: rules.floats(),
      }),
      "members that each have a say",
      ({ members, says }) => says.length === members.length,
    ),
  details: {
    estimators: ({ state }) => [...state.members],
    estimatorWeights: ({ state }) => [...state.says],
    estimatorErrors: ({ state }) => [...state.errors],
    featureImportances,
  },
});
