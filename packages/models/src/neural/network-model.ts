// What the networks for classes and for numbers share once they are fitted.
import { type Rule, rules } from "@sepal/linalg/options";
import type { FittedLayer } from "../dense/layers.js";
import { type Architecture, parameterCount } from "../dense/network.js";
import type { Training } from "./descent.js";

export interface MLPDetails {
  /** The weights and biases of each hidden layer, then of the output layer. */
  readonly layers: FittedLayer[];
  /** For each epoch, the mean loss that its batches had before their steps, penalty included. */
  readonly lossCurve: number[];
  /** With `earlyStopping`, the accuracy or R² on the held-out rows after each epoch. */
  readonly validationScores: number[];
  /** How many epochs, or iterations of "lbfgs", were run. */
  readonly nIter: number;
  /** Whether training stopped by itself, and not at `maxIter`. */
  readonly converged: boolean;
}

interface Trained {
  readonly state: Training;
}

export const TRAINING_DETAILS = {
  lossCurve: ({ state }: Trained): number[] => [...state.lossCurve],
  validationScores: ({ state }: Trained): number[] => [...state.validationScores],
  nIter: ({ state }: Trained): number => state.lossCurve.length,
  converged: ({ state }: Trained): boolean => state.converged,
};

export function trainingRule({ sizes }: Architecture): Rule<Training> {
  return rules.fields({
    parameters: rules.floats(parameterCount(sizes)),
    lossCurve: rules.floats(),
    validationScores: rules.floats(),
    converged: rules.flag(),
  });
}
