// Linear models and networks. Layers and activations are plain versions of `dense`'s kernel.
import { logSigmoid } from "../../dense/predict.js";
import { type Embedding, embedRows } from "../../tabular/embedding.js";
import { softmaxRows } from "../../tasks/softmax.js";
import { asRow, type Stage, toList } from "./stage.js";

/** Each unit has a weight for each input, and then a bias. */
export function layer(parameters: Float64Array): Stage {
  return (inputs) => {
    const sums: number[] = [];
    for (let at = 0; at < parameters.length; ) {
      let sum = 0;
      for (let input = 0; input < inputs.length; input++) sum += parameters[at++] * inputs[input];
      sums.push(sum + parameters[at++]);
    }
    return sums;
  };
}

export const relu: Stage = (sums) => sums.map((sum) => Math.max(sum, 0));

export const logistic: Stage = (sums) => sums.map((sum) => 1 / (1 + Math.exp(-sum)));

export const tanh: Stage = (sums) => sums.map(Math.tanh);

export const hardSwish: Stage = (sums) =>
  sums.map((sum) => sum * Math.min(Math.max(0.5 + sum / 6, 0), 1));

export const exponential: Stage = (sums) =>
  sums.map((sum) => Math.min(Math.exp(sum), Number.MAX_VALUE));

export const logSigmoids: Stage = (sums) => sums.map(logSigmoid);

export const softmax: Stage = (logits) => toList(softmaxRows(asRow(logits)).data);

/** A lone output is the logit of the second of two classes. */
export const twoClasses: Stage = ([logit]) => logistic([-logit, logit]);

export function embedded(embeddings: readonly Embedding[]): Stage {
  return (cells) => toList(embedRows(embeddings, asRow(cells)).data);
}

export function clamped(low: number, high: number): Stage {
  return (values) => values.map((value) => Math.min(Math.max(value, low), high));
}
