// Where a network's parameters start.
import { type Random, SepalError } from "@sepal/linalg";
import { ACTIVATIONS, parameterCount } from "../dense/network.js";
import type { Routine } from "../runtime/job.js";
import type { LayerWeights, NetworkOptions } from "./mlp-options.js";

const DRAWS_BETWEEN_PAUSES = 100_000;

function fromLayers(
  kind: string,
  sizes: readonly number[],
  layers: readonly LayerWeights[],
): Float64Array {
  const parameters = new Float64Array(parameterCount(sizes));
  let at = 0;
  layers.forEach(({ weights, biases }, layer) => {
    const [inputs, units] = [sizes[layer], sizes[layer + 1]];
    const fits = weights.length === units && weights.every((row) => row.length === inputs);
    if (!fits || (biases?.length ?? units) !== units) {
      throw new SepalError(
        "shape-mismatch",
        `${kind}: initialWeights[${layer}] must have ${units}x${inputs} weights, a row for each unit, and ${units} biases or none.`,
      );
    }
    weights.forEach((row, unit) => {
      parameters.set(row, at);
      at += inputs;
      parameters[at++] = biases?.[unit] ?? 0;
    });
  });
  return parameters;
}

export function* startParameters(
  kind: string,
  sizes: readonly number[],
  { initialWeights, weightInit, activation }: Required<NetworkOptions>,
  random: Random,
): Routine<Float64Array> {
  if (initialWeights) return fromLayers(kind, sizes, initialWeights);
  const parameters = new Float64Array(parameterCount(sizes));
  const gain = ACTIVATIONS[activation] === ACTIVATIONS.logistic ? 2 : 6;
  for (let layer = 1, start = 0; layer < sizes.length; layer++) {
    const [inputs, units] = [sizes[layer - 1], sizes[layer]];
    const width = inputs + 1;
    const bound = Math.sqrt(gain / (inputs + units));
    for (let draw = 0; draw < units * width; draw++) {
      if (weightInit === "glorot") {
        // Input by input, and the biases last, so that a seed gives scikit-learn's weights.
        const at = (draw % units) * width + Math.floor(draw / units);
        parameters[start + at] = random.uniform(-bound, bound);
      } else if (draw % width < inputs) {
        parameters[start + draw] = random.normal();
      }
      if ((draw + 1) % DRAWS_BETWEEN_PAUSES === 0) yield;
    }
    start += units * width;
  }
  return parameters;
}
