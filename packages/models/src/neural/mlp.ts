import { toLayers } from "../dense/layers.js";
import { type Architecture, softmaxOutput } from "../dense/network.js";
import { networkProbabilities } from "../dense/predict.js";
import { mostProbable } from "../tasks/classification.js";
import { type ClassificationSet, defineClassifier } from "../tasks/classifier.js";
import type { Training } from "./descent.js";
import { checkNetworkOptions, MLP_OPTIONS, type MLPOptions } from "./mlp-options.js";
import { type MLPDetails, TRAINING_DETAILS, trainingRule } from "./network-model.js";
import { type NetworkProblem, trainNetwork } from "./train.js";

export function architectureOf(
  options: Required<MLPOptions>,
  cols: number,
  classes: number,
): Architecture {
  const { units, output } =
    options.output === "sigmoid" && classes > 1
      ? { units: classes, output: options.output }
      : softmaxOutput(classes);
  const sizes = [cols, ...options.hiddenLayerSizes, units];
  return { sizes, activation: options.activation, output, smoothing: options.targetSmoothing };
}

function problemOf(
  { features, labels, classes }: ClassificationSet,
  options: Required<MLPOptions>,
): NetworkProblem<ClassificationSet> {
  const architecture = architectureOf(options, features.cols, classes.length);
  const outputs = architecture.sizes[architecture.sizes.length - 1];
  return {
    kind: "mlp",
    architecture,
    lossOfGuessing: architecture.output === "softmax" ? Math.log(outputs) : outputs * Math.LN2,
    targetsOf: (data) => new Float64Array(data.labels),
    score: (batches, heldOut) =>
      batches.meanOf(heldOut, classes.length, (logits, rows) =>
        mostProbable(logits).map((code, i) => Number(code === labels[rows[i]])),
      ),
  };
}

/** A multi-layer perceptron: a neural network of dense layers, trained on cross-entropy. */
export const mlp = defineClassifier<MLPOptions, Training, MLPDetails>({
  kind: "mlp",
  options: MLP_OPTIONS,
  accepts: { weights: true },
  check: (options) => checkNetworkOptions("mlp", options),
  fit: (data, options, warn) => trainNetwork(problemOf(data, options), data, options, warn),

  predictProba: ({ options, state, classes }, features, answersOnly) =>
    networkProbabilities(
      architectureOf(options, features.cols, classes.length),
      state.parameters,
      classes.length,
      features,
      answersOnly,
    ),

  saved: ({ options, columns, classes }) =>
    trainingRule(architectureOf(options, columns.length, classes.length)),

  details: {
    layers: ({ options, state, columns, classes }) =>
      toLayers(architectureOf(options, columns.length, classes.length).sizes, state.parameters),
    ...TRAINING_DETAILS,
  },
});
