import { softmaxOutput } from "../dense/network.js";
import { networkProbabilities } from "../dense/predict.js";
import { withMeanOfOne } from "../statistics/weighted.js";
import { classTotals, classWeightRule } from "../tasks/class-weight.js";
import { type ClassificationSet, defineClassifier } from "../tasks/classifier.js";
import {
  architectureOf,
  embedded,
  type FittedNetwork,
  networkRule,
  TABULAR_DETAILS,
  type TabularDetails,
  weightsOf,
} from "./fitted-network.js";
import { TABULAR_OPTIONS, type TabularNetworkOptions } from "./options.js";
import { trainTabular } from "./train.js";
import { kernel } from "./training.wasm.js";

/** Stands for the share of a class that weighs nothing. */
const LEAST_SHARE = 1e-9;

/** The logits of the classes' shares. Two classes have one. */
function priorLogits(data: ClassificationSet): number[] {
  const weights = data.weights && withMeanOfOne(data.weights);
  const logits = kernel.run(({ exports }) =>
    Array.from(classTotals({ ...data, weights }), (total) =>
      exports.logarithm(total / data.labels.length + LEAST_SHARE),
    ),
  );
  return logits.length === 2 ? [logits[1] - logits[0]] : logits;
}

/** A neural network made for tables, which learns a curve and a scale for each column. */
export const tabularNetwork = defineClassifier<
  TabularNetworkOptions,
  FittedNetwork,
  TabularDetails
>({
  kind: "tabularNetwork",
  options: { ...TABULAR_OPTIONS, classWeight: [classWeightRule(), null] },
  accepts: { weights: true },

  fit: (data, options) =>
    trainTabular(
      {
        kind: "tabularNetwork",
        output: softmaxOutput(data.classes.length).output,
        biases: priorLogits(data),
        targetsOf: ({ labels }) => new Float64Array(labels),
      },
      data,
      options,
    ),

  predictProba: ({ options, state, classes }, features) =>
    networkProbabilities(
      architectureOf(state, options, softmaxOutput(classes.length)),
      weightsOf(state).parameters,
      classes.length,
      embedded(state, features),
    ),

  saved: ({ options, columns, classes }) =>
    networkRule(columns.length, options, softmaxOutput(classes.length)),
  details: TABULAR_DETAILS,
});
