// What the tabular networks for classes and for numbers share once they are fitted.
import { type Rule, rules } from "@sepal/linalg/options";
import type { Features } from "../data/features.js";
import { type Architecture, parameterCount } from "../dense/network.js";
import { type Embedding, embedRows, sizeOf } from "./embedding.js";
import type { TabularOptions } from "./options.js";

/** Points and parameters are kept as whole numbers of this step, which save in two bytes each. */
export const STEP = 2 ** -12;

export interface Weights {
  /** One for each column. */
  readonly embeddings: readonly Embedding[];
  /** Layer after layer, each unit has a weight for each of its inputs and then a bias. */
  readonly parameters: Float64Array;
}

export interface FittedNetwork extends Weights {
  readonly nIter: number;
  readonly validationLosses: Float64Array;
}

export interface TabularDetails {
  /** The epochs that the model has had: with `earlyStopping`, the best number. */
  readonly nIter: number;
  /** With `earlyStopping`, the loss of the held-out rows after each epoch that was run. */
  readonly validationLosses: number[];
}

export const TABULAR_DETAILS = {
  nIter: ({ state }: { state: FittedNetwork }): number => state.nIter,
  validationLosses: ({ state }: { state: FittedNetwork }): number[] => [...state.validationLosses],
};

type Head = Pick<Architecture, "output"> & { readonly units: number };

function mapWeights({ embeddings, parameters }: Weights, map: (value: number) => number): Weights {
  return {
    embeddings: embeddings.map(({ knots, points }) => ({ knots, points: points.map(map) })),
    parameters: parameters.map(map),
  };
}

export function inSteps(weights: Weights): Weights {
  // Adding 0 turns -0, which takes nine bytes, into 0.
  return mapWeights(weights, (value) => Math.round(value / STEP) + 0);
}

const unpacked = new WeakMap<Weights, Weights>();

/** The weights in their own units. */
export function weightsOf(state: Weights): Weights {
  const weights = unpacked.get(state) ?? mapWeights(state, (steps) => steps * STEP);
  unpacked.set(state, weights);
  return weights;
}

export function architectureOf(
  { embeddings }: Weights,
  { hiddenLayerSizes }: Required<TabularOptions>,
  { units, output }: Head,
): Architecture {
  const inputs = embeddings.reduce((sum, embedding) => sum + sizeOf(embedding), 0);
  return { sizes: [inputs, ...hiddenLayerSizes, units], activation: "hardSwish", output };
}

export function embedded(state: Weights, features: Features): Features {
  const { cols, data } = embedRows(weightsOf(state).embeddings, features);
  return { ...features, cols, data };
}

function embeddingRule(): Rule<Embedding> {
  return rules.refined(
    rules.fields({ knots: rules.floats(), points: rules.floats() }),
    "rising knots, with the same number of points for each",
    (embedding) =>
      Number.isInteger(sizeOf(embedding)) &&
      embedding.knots.every((knot, at, knots) => at === 0 || knot > knots[at - 1]),
  );
}

/** The rule of a state that has these further fields. */
export function networkRule<State extends FittedNetwork>(
  cols: number,
  options: Required<TabularOptions>,
  head: Head,
  others: object = {},
): Rule<State> {
  const fields = rules.fields({
    embeddings: rules.listOfLength(embeddingRule(), cols),
    parameters: rules.floats(),
    nIter: rules.integer(1),
    validationLosses: rules.floats(),
    ...others,
  }) as Rule<State>;
  return rules.refined(
    fields,
    "a parameter for each weight and bias",
    (state) =>
      state.parameters.length === parameterCount(architectureOf(state, options, head).sizes),
  );
}
