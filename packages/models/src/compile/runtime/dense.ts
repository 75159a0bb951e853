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
 * What a column adds to a sum. First comes a missing value's effect, and then each category's, or a
 * number's centre, scale and weight. An unknown category adds nothing.
 */
export type Term = readonly number[];

/** Each sum is a bias, and then a term for each column. */
export function additive(
  columns: readonly ColumnSchema[],
  sums: readonly [number, ...Term[]][],
): Outputs {
  return (cells) =>
    sums.map(([bias, ...terms]) =>
      terms.reduce((sum, [ifMissing = 0, ...term], col) => {
        const cell = cells[col];
        if (Number.isNaN(cell)) return sum + ifMissing;
        if (typeof cell === "string")
          return sum + (term[columns[col].categories?.indexOf(cell) as number] ?? 0);
        const [centre = 0, scale = 1, weight = 0] = term;
        const scaled = (cell - centre) / scale;
        return isInfinite(scaled) ? refuseOverflow() : sum + weight * scaled;
      }, bias),
    );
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
