import { requireTwoClasses } from "../tasks/classification.js";
import { defineClassifier } from "../tasks/classifier.js";
import { softmaxRows } from "../tasks/softmax.js";
import { toShares } from "../tree/format/tree.js";
import { LOGISTIC, SOFTMAX } from "./boost.wasm.js";
import {
  BOOSTING_DETAILS,
  type BoostedTrees,
  boost,
  boostedTreesRule,
  explainScores,
  type GradientBoostingDetails,
  scoresOf,
} from "./boosted-trees.js";
import { refuseConstraints } from "./monotonic.js";
import type { Objective } from "./objective.js";
import { CLASSIFIER_OPTIONS, type GradientBoostingOptions } from "./options.js";
import type { Sample } from "./sample.js";

const KIND = "gradientBoosting";
/** The least share of the weight that a class starts from, so that its logit is finite. */
const MIN_PRIOR = 10 * Number.EPSILON;

function logLoss({ targets, weights }: Sample, classCount: number): Objective {
  const totals = new Float64Array(classCount);
  for (let i = 0; i < targets.length; i++) totals[targets[i]] += weights ? weights[i] : 1;
  const logs = toShares(totals).map((prior) => Math.log(Math.max(prior, MIN_PRIOR)));
  const baseline = logs.map((log) => log - logs[0]);
  const [loss, start] = classCount === 2 ? [LOGISTIC, baseline.subarray(1)] : [SOFTMAX, baseline];
  return { loss, classCount, offset: 0, scale: 1, start, baseline };
}

/** Boosted trees on binned columns, grown leaf by leaf (Ke and others, 2017). It takes missing values and text. */
export const gradientBoosting = defineClassifier<
  GradientBoostingOptions,
  BoostedTrees,
  GradientBoostingDetails
>({
  kind: KIND,
  options: CLASSIFIER_OPTIONS,
  accepts: { gaps: true, text: true, weights: true },
  fit(data, options, warn) {
    requireTwoClasses(data, KIND);
    const { length } = data.classes;
    if (length > 2 && Object.values(options.monotonicCst ?? {}).some(Boolean)) {
      refuseConstraints(
        `it says which way the second of two classes goes, and there are ${length}. Leave it out, or fit one class against the rest.`,
      );
    }
    return boost(KIND, data, (training) => logLoss(training, length), options, warn);
  },
  predictProba: ({ state }, features) => softmaxRows(scoresOf(state, features)),
  explain: ({ state }, features) => explainScores(state, features, "logit"),
  saved: ({ classes, columns }) => boostedTreesRule(columns.length, classes.length),
  version1: {
    options: { maxStep: null },
    state: (state: { categories: (string[] | null)[] }) => ({
      ...state,
      categories: state.categories.map((texts) => texts?.map((text) => [text]) ?? null),
    }),
  },
  details: BOOSTING_DETAILS,
});
