// Where each parameter lies during training, its value at the start, and its place in a fitted model.
import type { Random } from "@sepal/linalg";
import { parameterCount } from "../dense/network.js";
import type { Embedding } from "./embedding.js";
import type { Inputs } from "./knots.js";
import { TILE_COLS } from "./training.wasm.js";

/** A point of a curve fills one vector, however many of its lanes are used. */
export const POINT_LANES = 4;

// What is most easily overfitted starts small, and grows only if the data ask for it.
const ZIGZAG_HEIGHT = 0.2;
const INDICATOR_SCALE = 0.3;
const OUTPUT_GAIN = 0.3;
/** Most indicators are off in most rows, so each counts as this share of an input. */
const INDICATOR_SHARE = 0.25;
const BIAS_BOUND = 0.5;

/** `rows` and `cols` are `inputs` and `units` in whole tiles. What that adds is 0, and stays so. */
export interface Layer {
  readonly inputs: number;
  readonly units: number;
  readonly rows: number;
  readonly cols: number;
  /** A row for each input. */
  readonly weights: number;
  readonly biases: number;
}

/** Parts of the vector of parameters are given by the index at which they start. */
export interface Layout extends Inputs {
  readonly embeddingSize: number;
  /** For each curve and one more, the index of its first knot. */
  readonly firstKnots: Int32Array;
  /** A factor for each curve, then for each indicator. */
  readonly scales: number;
  readonly rises: number;
  /** For each indicator, a further row of the first layer. The layers' weights follow. */
  readonly indicatorWeights: number;
  readonly layers: readonly Layer[];
  /** Those of all layers. */
  readonly biases: number;
  readonly size: number;
}

function inTiles(count: number): number {
  return Math.ceil(count / TILE_COLS) * TILE_COLS;
}

export function layoutOf(inputs: Inputs, embeddingSize: number, units: readonly number[]): Layout {
  const { curves, indicators } = inputs;
  const firstKnots = new Int32Array(curves.length + 1);
  for (const [i, { knots }] of curves.entries()) firstKnots[i + 1] = firstKnots[i] + knots.length;
  let size = 0;
  const take = (count: number): number => {
    size += inTiles(count);
    return size - inTiles(count);
  };
  const scales = take(curves.length + indicators.length);
  const rises = take(POINT_LANES * firstKnots[curves.length]);
  const indicatorWeights = take(indicators.length * inTiles(units[0]));
  const matrices = units.map((count, layer) => {
    const below = layer > 0 ? units[layer - 1] : curves.length * embeddingSize;
    const [rows, cols] = [inTiles(below), inTiles(count)];
    return { inputs: below, units: count, rows, cols, weights: take(rows * cols) };
  });
  const biases = size;
  const layers = matrices.map((matrix) => ({ ...matrix, biases: take(matrix.cols) }));
  return {
    ...inputs,
    embeddingSize,
    firstKnots,
    scales,
    rises,
    indicatorWeights,
    layers,
    biases,
    size,
  };
}

/** The first lane is the scaled number. The others are ever quicker zigzags over its quantiles. */
export function startPoints({ curves, firstKnots, embeddingSize }: Layout): Float32Array {
  const points = new Float32Array(POINT_LANES * firstKnots[curves.length]);
  for (const [curve, { heights }] of curves.entries()) {
    for (const [knot, height] of heights.entries()) {
      const at = POINT_LANES * (firstKnots[curve] + knot);
      points[at] = height;
      for (let lane = 1; lane < embeddingSize; lane++) {
        const phase = ((lane + 1) * knot) / (heights.length - 1);
        points[at + lane] = ZIGZAG_HEIGHT * (2 * Math.abs((phase % 2) - 1) - 1);
      }
    }
  }
  return points;
}

export function startParameters(
  layout: Layout,
  outputBiases: readonly number[],
  random: Random,
): Float32Array {
  const { curves, indicators, layers } = layout;
  const parameters = new Float32Array(layout.size).fill(1, 0, curves.length);
  parameters.fill(INDICATOR_SCALE, curves.length, curves.length + indicators.length);
  const draw = (start: number, rows: number, { units, cols }: Layer, bound: number): void => {
    for (let at = start; at < start + rows * cols; at += cols) {
      for (let unit = 0; unit < units; unit++)
        parameters[at + unit] = random.uniform(-bound, bound);
    }
  };
  for (const [index, layer] of layers.entries()) {
    const isLast = index === layers.length - 1;
    const fanIn = index > 0 ? layer.inputs : curves.length + INDICATOR_SHARE * indicators.length;
    const bound = (isLast ? OUTPUT_GAIN : 1) * Math.sqrt(3 / fanIn);
    if (index === 0) draw(layout.indicatorWeights, indicators.length, layer, bound);
    draw(layer.weights, layer.inputs, layer, bound);
    if (isLast) parameters.set(outputBiases, layer.biases);
    else draw(layer.biases, 1, layer, BIAS_BOUND);
  }
  return parameters;
}

/** The same function, as an embedding for each column and the parameters of ordinary dense layers. */
export function toDenseNetwork(
  layout: Layout,
  trained: Float32Array,
  points: Float32Array,
): { embeddings: Embedding[]; parameters: Float64Array } {
  const { curves, indicators, layers, firstKnots, embeddingSize } = layout;
  const rowsOf = ({ weights, cols }: Layer, start: number, length: number): number[] =>
    Array.from({ length }, (_, row) => weights + (start + row) * cols);
  const embeddings: Embedding[] = [];
  const rowsByColumn: number[][] = [];
  for (const [curve, { col, knots }] of curves.entries()) {
    const own = points.subarray(
      POINT_LANES * firstKnots[curve],
      POINT_LANES * firstKnots[curve + 1],
    );
    const used = own.filter((_, at) => at % POINT_LANES < embeddingSize);
    embeddings[col] = { knots, points: Float64Array.from(used) };
    rowsByColumn[col] = rowsOf(layers[0], curve * embeddingSize, embeddingSize);
  }
  for (const [index, { col, usual, rare }] of indicators.entries()) {
    const knots = Float64Array.from(new Set([usual, rare])).sort();
    const scale = trained[layout.scales + curves.length + index];
    embeddings[col] = { knots, points: knots.map((knot) => (knot === usual ? 0 : scale)) };
    rowsByColumn[col] = [layout.indicatorWeights + index * layers[0].cols];
  }
  const firstRows = rowsByColumn.flat();
  const sizes = [firstRows.length, ...layers.map(({ units }) => units)];
  const parameters = new Float64Array(parameterCount(sizes));
  let to = 0;
  for (const [index, layer] of layers.entries()) {
    const rows = [...(index > 0 ? rowsOf(layer, 0, layer.inputs) : firstRows), layer.biases];
    for (let unit = 0; unit < layer.units; unit++) {
      for (const row of rows) parameters[to++] = trained[row + unit];
    }
  }
  return { embeddings, parameters };
}
