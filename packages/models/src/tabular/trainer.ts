import type { Random } from "@sepal/linalg";
import { type Architecture, panelBytes, panelsFor } from "../dense/network.js";
import type { PackedExamples } from "./examples.js";
import { type Layout, startPoints } from "./layout.js";
import { TILE_ROWS, type Workspace } from "./training.wasm.js";

/** The parameters, their gradient, its running mean and mean square, and their own average. */
const VECTORS = 5;

/** A batch's values at one level, their derivatives by the sums, and the loss's by those sums. */
interface Level {
  readonly values: number;
  readonly slopes: number;
  readonly errors: number;
}

/** A network in training, in a workspace. It takes one batch at a time. Fields are addresses. */
export class Trainer {
  readonly workspace: Workspace;
  readonly layout: Layout;
  readonly batchRows: number;
  readonly parameters: number;
  readonly gradient: number;
  readonly average: number;
  readonly #output: Architecture["output"];
  /** The embedded numbers, then each layer's units. */
  readonly #levels: Level[];
  readonly #points: number;
  readonly #order: number;
  readonly #transposed: number;
  readonly #generator: number;
  readonly #panels: { sums: number; errors: number; targets: number };

  constructor(
    workspace: Workspace,
    layout: Layout,
    output: Architecture["output"],
    start: Float32Array,
    batchRows: number,
    random: Random,
  ) {
    const { layers, size } = layout;
    const panels = panelsFor(batchRows);
    // Vectors of an embedding reach a little past the last row, or the last point.
    const floats = (count: number): number => workspace.allocateZeros(4 * count + 16);
    this.workspace = workspace;
    this.layout = layout;
    this.batchRows = batchRows;
    this.#output = output;
    this.parameters = floats(VECTORS * size);
    this.gradient = this.parameters + 4 * size;
    this.average = this.parameters + 4 * size * (VECTORS - 1);
    workspace.u8.set(new Uint8Array(start.buffer), this.parameters);
    this.#levels = [layers[0].rows, ...layers.map(({ cols }) => cols)].map((width) => {
      const cells = panels * TILE_ROWS * width;
      return { values: floats(cells), slopes: floats(cells), errors: floats(cells) };
    });
    this.#order = floats(panels * TILE_ROWS);
    this.#transposed = floats(Math.max(...layers.map(({ rows, cols }) => rows * cols)));
    this.#generator = workspace.put(
      Int32Array.from({ length: 4 }, () => random.integer(1, 2 ** 31)),
    );
    const outputBytes = panels * panelBytes(layers[layers.length - 1].units);
    this.#panels = {
      sums: workspace.allocate(outputBytes),
      errors: workspace.allocate(outputBytes),
      targets: workspace.allocate(panels * panelBytes(1)),
    };
    const points = startPoints(layout);
    this.#points = floats(points.length);
    workspace.configure({
      curves: layout.curves.length,
      indicators: layout.indicators.length,
      embeddingSize: layout.embeddingSize,
      width: layers[0].rows,
      units: layers[0].cols,
      firstKnots: workspace.put(layout.firstKnots),
      startPoints: workspace.put(points),
      points: this.#points,
      pointErrors: floats(points.length),
    });
  }

  /** A copy of the parameters, their gradient or their average. */
  read(vector: number): Float32Array {
    return new Float32Array(this.workspace.u8.buffer, vector, this.layout.size).slice();
  }

  /** The points of the curves that some parameters give. */
  pointsOf(vector: number): Float32Array {
    const { scales, rises, indicatorWeights } = this.layout;
    this.workspace.exports.drawCurves(vector + 4 * scales, vector + 4 * rises);
    return new Float32Array(
      this.workspace.u8.buffer,
      this.#points,
      indicatorWeights - rises,
    ).slice();
  }

  /** The summed loss of a batch under the parameters at `vector`. */
  loss(vector: number, examples: PackedExamples, batch: Int32Array, dropout: number): number {
    const { exports, i32 } = this.workspace;
    const { layers, scales, rises, curves, indicatorWeights } = this.layout;
    const { positions, starts, lists } = examples;
    const order = this.#order;
    // Spare rows of the last tile repeat the first, and weigh nothing.
    const count = panelsFor(batch.length) * TILE_ROWS;
    i32.fill(batch[0], order / 4 + batch.length, order / 4 + count).set(batch, order / 4);
    exports.drawCurves(vector + 4 * scales, vector + 4 * rises);
    exports.embed(this.#levels[0].values, positions, order, count);
    for (const [index, { rows, cols, inputs, weights, biases }] of layers.entries()) {
      const below = this.#levels[index].values;
      const { values, slopes } = this.#levels[index + 1];
      const [matrix, start] = [vector + 4 * weights, vector + 4 * biases];
      exports.multiply(values, below, 4 * rows, 4, matrix, start, count, inputs, cols);
      if (index === 0) {
        const [own, factors] = [
          vector + 4 * indicatorWeights,
          vector + 4 * (scales + curves.length),
        ];
        exports.addIndicators(values, own, factors, starts, lists, order, count);
      }
      if (index < layers.length - 1) {
        exports.activate(values, slopes, count * cols, dropout, this.#generator);
      }
    }
    return this.#lossOfOutputs(examples, batch.length);
  }

  /** Back-propagation: writes the gradient of a batch's summed loss, and returns that loss. */
  findGradient(examples: PackedExamples, batch: Int32Array, dropout: number): number {
    const { exports } = this.workspace;
    const { parameters, gradient } = this;
    const { layers } = this.layout;
    const loss = this.loss(parameters, examples, batch, dropout);
    const count = panelsFor(batch.length) * TILE_ROWS;
    const last = layers[layers.length - 1];
    const top = this.#levels[layers.length].errors;
    exports.fromPanels(top, this.#panels.errors, count, last.units, last.cols);
    for (let index = layers.length - 1; index >= 0; index--) {
      const { rows, cols, units, weights, biases } = layers[index];
      const below = this.#levels[index];
      const { errors } = this.#levels[index + 1];
      exports.sumRows(gradient + 4 * biases, errors, count, cols);
      exports.multiply(
        gradient + 4 * weights,
        below.values,
        4,
        4 * rows,
        errors,
        0,
        rows,
        count,
        cols,
      );
      exports.transpose(this.#transposed, parameters + 4 * weights, rows, cols);
      exports.multiply(below.errors, errors, 4 * cols, 4, this.#transposed, 0, count, units, rows);
      if (index > 0) exports.applySlopes(below.errors, below.slopes, count * rows);
    }
    this.#findInputGradient(examples, count);
    return loss;
  }

  #lossOfOutputs(examples: PackedExamples, count: number): number {
    const { exports } = this.workspace;
    const { layers } = this.layout;
    const { units, cols } = layers[layers.length - 1];
    const { sums, errors, targets } = this.#panels;
    const panels = panelsFor(count);
    exports.toPanels(sums, this.#levels[layers.length].values, panels * TILE_ROWS, units, cols);
    exports.packTargets(targets, examples.targets, examples.weights, this.#order, count);
    if (this.#output === "identity") return exports.squaredLoss(sums, errors, targets, panels);
    const lossOf = this.#output === "softmax" ? exports.softmaxLoss : exports.sigmoidLoss;
    return lossOf(sums, errors, units, targets, panels, 1, 0);
  }

  #findInputGradient({ positions, starts, lists }: PackedExamples, count: number): void {
    const { exports } = this.workspace;
    const { parameters, gradient, layout } = this;
    const [embedded, first] = this.#levels;
    const [scales, rises, weights] = [
      4 * layout.scales,
      4 * layout.rises,
      4 * layout.indicatorWeights,
    ];
    const factors = scales + 4 * layout.curves.length;
    exports.findPointErrors(embedded.errors, positions, this.#order, count);
    exports.findCurveGradient(gradient + scales, gradient + rises, parameters + scales);
    exports.sumIndicatorErrors(gradient + weights, first.errors, starts, lists, this.#order, count);
    exports.findIndicatorGradient(
      gradient + weights,
      gradient + factors,
      parameters + weights,
      parameters + factors,
    );
  }
}
