// Linear models and networks. Layers and activations are plain versions of `dense`'s kernel.
import type { ColumnSchema } from "@sepal/linalg";
import { logSigmoid } from "../../dense/predict.js";
import { type Embedding, embedRows } from "../../tabular/embedding.js";
import { refuseOverflow } from "../../tasks/answer/answer.js";
import { isInfinite } from "../../tasks/answer/read-row.js";
import { softmaxRows } from "../../tasks/softmax.js";
import { asRow, type Outputs, type Stage, toList } from "./stage.js";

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

/**
 * A sum for each bias, with a term for each column. The terms' numbers lie in the order of their use.
 * A missing value has an effect, and so has each category, while an unknown one adds nothing.
 */
export function additive(
  columns: readonly ColumnSchema[],
  centres: readonly number[],
  scales: readonly number[],
  biases: readonly number[],
  ifMissing: Float64Array,
  effects: Float64Array,
  slopes: Float64Array,
): Outputs {
  return (cells) => {
    let term = 0;
    let effect = 0;
    let slope = 0;
    return biases.map((sum) => {
      cells.forEach((cell, col) => {
        const column = columns[col];
        let added = 0;
        if (column.categories) {
          for (const category of column.categories) {
            if (category === cell) added = effects[effect];
            effect++;
          }
        } else {
          const scaled = ((cell as number) - centres[col]) / scales[col];
          added = isInfinite(scaled) ? refuseOverflow() : scaled * slopes[slope++];
        }
        sum += Number.isNaN(cell) ? ifMissing[term] : added;
        term++;
      });
      return sum;
    });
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

/** The probabilities, from the logits of all classes but the first, whose own is 0. */
export const againstFirstClass: Stage = (others) => {
  const logits = [0, ...others];
  return logits.map(
    (own) =>
      1 / logits.reduce((sum, logit) => sum + (logit === own ? 1 : Math.exp(logit - own)), 0),
  );
};

export function embedded(embeddings: readonly Embedding[]): Stage {
  return (cells) => toList(embedRows(embeddings, asRow(cells)).data);
}

export function clamped(low: number, high: number): Stage {
  return (values) => values.map((value) => Math.min(Math.max(value, low), high));
}
