import { Matrix, SepalError } from "@sepal/linalg";
import type { Features } from "../data/features.js";
import { softmaxRows } from "../tasks/softmax.js";
import { type Architecture, Network, panelsFor } from "./network.js";
import { kernel } from "./network.wasm.js";

function logSigmoid(z: number): number {
  return Math.min(z, 0) - Math.log1p(Math.exp(-Math.abs(z)));
}

/** What a network's last layer sums to, in the last columns of a matrix that is `width` wide. */
function networkOutputs(
  architecture: Architecture,
  parameters: Float64Array,
  width: number,
  { rows, cols, data, rowIds }: Features,
): Matrix {
  const outputs = new Matrix(rows, width);
  kernel.run((workspace) => {
    const network = new Network(workspace, architecture, rows);
    const { blockRows } = network;
    const table = workspace.allocate(8 * blockRows * cols);
    const input = network.allocateValues(cols);
    network.setParameters(parameters);
    for (let start = 0; start < rows; start += blockRows) {
      const count = Math.min(blockRows, rows - start);
      workspace.f64.set(data.subarray(start * cols, (start + count) * cols), table / 8);
      workspace.exports.packRows(input, table, cols, 0, count);
      network.forward(input, panelsFor(count));
      network.readOutputs(count, outputs.data, start * width, width);
    }
  });
  const cells = outputs.data;
  for (let cell = 0; cell < cells.length; cell++) {
    // An infinite logit still gives a probability.
    if (
      architecture.output === "identity" ? Number.isFinite(cells[cell]) : !Number.isNaN(cells[cell])
    )
      continue;
    const row = rowIds?.[Math.floor(cell / width)] ?? Math.floor(cell / width);
    throw new SepalError(
      "invalid-input",
      `The values at row index ${row} are so large that the model's sums overflow.`,
      { rows: [row] },
    );
  }
  return outputs;
}

/** A network's probabilities. Where each class has a sigmoid, they are scaled to sum to 1. */
export function networkProbabilities(
  architecture: Architecture,
  parameters: Float64Array,
  classes: number,
  features: Features,
): Matrix {
  // A lone output fills the second column, and the first class keeps a logit of 0.
  const logits = networkOutputs(architecture, parameters, classes, features);
  if (architecture.output === "sigmoid" && architecture.sizes.at(-1) === classes) {
    const cells = logits.data;
    for (let cell = 0; cell < cells.length; cell++) cells[cell] = logSigmoid(cells[cell]);
  }
  return softmaxRows(logits);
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
