import { Matrix, SepalError } from "@sepal/linalg";
import { flawsOf } from "#passes";
import type { Features } from "../data/features.js";
import { eachBlock } from "../data/passes/blocks.js";
import { haveClearLeads, softmaxRows } from "../tasks/softmax.js";
import { type Architecture, Network, panelsFor } from "./network.js";
import { kernel } from "./network.wasm.js";

export function logSigmoid(z: number): number {
  return Math.min(z, 0) - Math.log1p(Math.exp(-Math.abs(z)));
}

/** `softmaxRows` for rows of a 0 and a logit, with no branch to mispredict. */
function sigmoidRows(logits: Matrix): Matrix {
  const { data } = logits;
  for (let at = 0; at < data.length; at += 2) {
    const second = Number(data[at + 1] > 0);
    const odds = Math.exp(-Math.abs(data[at + 1]));
    data[at + second] = 1 / (1 + odds);
    data[at + 1 - second] = odds / (1 + odds);
  }
  return logits;
}

/** An infinite logit still gives a probability, but NaN does not, and nor is infinity a value. */
function checkOverflow(
  { cols, data }: Matrix,
  { output }: Architecture,
  { rowIds }: Features,
): void {
  const cell = data.findIndex((sum) =>
    output === "identity" ? !Number.isFinite(sum) : Number.isNaN(sum),
  );
  if (cell < 0) return;
  const row = rowIds?.[Math.floor(cell / cols)] ?? Math.floor(cell / cols);
  throw new SepalError(
    "invalid-input",
    `The values at row index ${row} are so large that the model's sums overflow.`,
    { rows: [row] },
  );
}

/** What a network's last layer sums to, in the last columns of a matrix that is `width` wide. */
function networkOutputs(
  architecture: Architecture,
  parameters: Float64Array,
  width: number,
  features: Features,
): Matrix {
  const { rows, cols } = features;
  const outputs = new Matrix(rows, width);
  const isOneUnit = parameters.length === cols + 1;
  kernel.run((workspace) => {
    const network = new Network(workspace, architecture, rows);
    const input = network.allocateValues(cols);
    const sums = network.allocateRows(width);
    const { exports } = workspace;
    network.setParameters(parameters);
    const predictBlock = (block: number, count: number, start: number): void => {
      if (isOneUnit) {
        exports.sumRows(sums, width, network.parameters, block, cols, panelsFor(count));
      } else {
        exports.packRows(input, block, cols, 0, count);
        network.forwardToRows(input, panelsFor(count), sums, width);
      }
      outputs.data.set(workspace.f64.subarray(sums / 8, sums / 8 + count * width), start * width);
    };
    eachBlock(workspace, features, predictBlock, network.blockRows);
  });
  if (flawsOf(outputs.data)) checkOverflow(outputs, architecture, features);
  return outputs;
}

/** A network's probabilities. Where each class has a sigmoid, they are scaled to sum to 1. */
export function networkProbabilities(
  architecture: Architecture,
  parameters: Float64Array,
  classes: number,
  features: Features,
  answersOnly = false,
): Matrix {
  // A lone output fills the second column, and the first class keeps a logit of 0.
  const logits = networkOutputs(architecture, parameters, classes, features);
  if (architecture.output === "sigmoid" && architecture.sizes.at(-1) === classes) {
    const cells = logits.data;
    for (let cell = 0; cell < cells.length; cell++) cells[cell] = logSigmoid(cells[cell]);
  }
  if (answersOnly && haveClearLeads(logits)) return logits;
  return architecture.sizes.at(-1) === classes ? softmaxRows(logits) : sigmoidRows(logits);
}

/** A network's number for each row. */
export function networkValues(
  architecture: Architecture,
  parameters: Float64Array,
  features: Features,
): Float64Array {
  const { data } = networkOutputs(architecture, parameters, 1, features);
  if (architecture.output === "identity") return data;
  return data.map((sum) => Math.min(Math.exp(sum), Number.MAX_VALUE));
}
