import { checkLimit, Random, SepalError } from "@sepal/linalg";
import { rules } from "@sepal/linalg/options";
import type { Warn } from "../contract/definition.js";
import { holdOut, weightedRows } from "../data/hold-out.js";
import { type FittedLayer, toLayers } from "../dense/layers.js";
import { type Architecture, Network, parameterCount, softmaxOutput } from "../dense/network.js";
import { kernel } from "../dense/network.wasm.js";
import { networkProbabilities } from "../dense/predict.js";
import { minimise, type Objective } from "../optimise/lbfgs.js";
import type { Routine } from "../runtime/job.js";
import { defineClassifier } from "../tasks/classifier.js";
import { Batches } from "./batches.js";
import { descend, type Training } from "./descent.js";
import { MLP_OPTIONS, type MLPOptions } from "./mlp-options.js";
import { startParameters } from "./start-parameters.js";

export interface MLPDetails {
  /** The weights and biases of each hidden layer, then of the output layer. */
  readonly layers: FittedLayer[];
  /** For each epoch, the mean loss that its batches had before their steps, penalty included. */
  readonly lossCurve: number[];
  /** With `earlyStopping`, the accuracy on the held-out rows after each epoch. */
  readonly validationScores: number[];
  /** How many epochs, or iterations of "lbfgs", were run. */
  readonly nIter: number;
  /** Whether training stopped by itself, and not at `maxIter`. */
  readonly converged: boolean;
}

/** A loss that is higher by this much gives the right class a third of the probability. */
const CLEARLY_WORSE = Math.log(3);

function architectureOf(
  options: Required<MLPOptions>,
  cols: number,
  classes: number,
): Architecture {
  const { units, output } =
    options.output === "sigmoid" && classes > 1
      ? { units: classes, output: options.output }
      : softmaxOutput(classes);
  const sizes = [cols, ...options.hiddenLayerSizes, units];
  return { sizes, activation: options.activation, output };
}

function* trainByLbfgs(
  batches: Batches,
  rows: Int32Array,
  start: Float64Array,
  { maxIter, tol }: Required<MLPOptions>,
): Routine<Training> {
  const { network } = batches;
  const objective: Objective = {
    *evaluate(point, gradient) {
      network.setParameters(point);
      const loss = yield* batches.loss(rows, 0, rows.length);
      network.readGradient(gradient);
      return loss;
    },
    isFlat: (gradient) => gradient.every((slope) => Math.abs(slope) <= tol),
  };
  const { point, losses, outcome } = yield* minimise(objective, start, maxIter);
  if (!Number.isFinite(losses[0])) {
    throw new SepalError(
      "fit-failed",
      "mlp cannot start: the values are so large that its loss overflows. Put standardScaler() before it in a pipeline.",
    );
  }
  return {
    parameters: point,
    lossCurve: Float64Array.from(losses.slice(0, -1)),
    validationScores: new Float64Array(0),
    // A minimum may lie on a kink of ReLU, where the gradient never flattens.
    converged: outcome === "converged" || (outcome === "stalled" && losses.length > 1),
  };
}

function warnIfUnfinished(
  { converged, lossCurve }: Training,
  { nIterNoChange, solver, maxIter }: Required<MLPOptions>,
  { sizes, output }: Architecture,
  warn: Warn,
): void {
  const outputs = sizes[sizes.length - 1];
  const lossOfGuessing = output === "softmax" ? Math.log(outputs) : outputs * Math.LN2;
  const loss = lossCurve.at(-1) ?? 0;
  if (!converged && (nIterNoChange !== null || solver === "lbfgs")) {
    warn(
      `mlp did not converge within maxIter (${maxIter}). Raise it, or put standardScaler() before mlp in a pipeline.`,
    );
  } else if (loss > lossOfGuessing + CLEARLY_WORSE) {
    warn(
      `mlp ended with a loss of ${loss.toPrecision(3)}, which is worse than guessing. Put standardScaler() before it in a pipeline, or lower learningRateInit.`,
    );
  }
}

/** A multi-layer perceptron: a neural network of dense layers, trained on cross-entropy. */
export const mlp = defineClassifier<MLPOptions, Training, MLPDetails>({
  kind: "mlp",
  options: MLP_OPTIONS,
  accepts: { weights: true },

  check({ hiddenLayerSizes, initialWeights, solver, earlyStopping }) {
    if (initialWeights && initialWeights.length !== hiddenLayerSizes.length + 1) {
      throw new SepalError(
        "invalid-option",
        `mlp: initialWeights must have ${hiddenLayerSizes.length + 1} layers, one for each of hiddenLayerSizes and one for the output, not ${initialWeights.length}.`,
      );
    }
    if (earlyStopping && solver === "lbfgs") {
      throw new SepalError("invalid-option", "mlp: earlyStopping needs solver 'adam' or 'sgd'.");
    }
  },

  *fit(data, options, warn) {
    const architecture = architectureOf(options, data.features.cols, data.classes.length);
    checkLimit("cells", parameterCount(architecture.sizes), "The network");
    const random = new Random(options.seed);
    const rows = weightedRows(data);
    const workspace = kernel.acquire();
    try {
      const network = new Network(workspace, architecture, rows.length);
      const start = yield* startParameters(architecture.sizes, options, random);
      yield;
      network.setParameters(start);
      const batches = yield* Batches.of(network, data, options);
      const split = options.earlyStopping
        ? holdOut("mlp", data, rows, options.validationFraction, random)
        : undefined;
      yield;
      const training = yield* options.solver === "lbfgs"
        ? trainByLbfgs(batches, rows, start, options)
        : descend(batches, split?.kept ?? rows, split?.heldOut, options, random);
      warnIfUnfinished(training, options, architecture, warn);
      return training;
    } finally {
      workspace.release();
    }
  },

  predictProba: ({ options, state, classes }, features) =>
    networkProbabilities(
      architectureOf(options, features.cols, classes.length),
      state.parameters,
      classes.length,
      features,
    ),

  saved: ({ options, columns, classes }) =>
    rules.fields({
      parameters: rules.floats(
        parameterCount(architectureOf(options, columns.length, classes.length).sizes),
      ),
      lossCurve: rules.floats(),
      validationScores: rules.floats(),
      converged: rules.flag(),
    }),

  details: {
    layers: ({ options, state, columns, classes }) =>
      toLayers(architectureOf(options, columns.length, classes.length).sizes, state.parameters),
    lossCurve: ({ state }) => [...state.lossCurve],
    validationScores: ({ state }) => [...state.validationScores],
    nIter: ({ state }) => state.lossCurve.length,
    converged: ({ state }) => state.converged,
  },
});
