// Finds the directions of `projections` in a sample of the training rows.
import { Matrix, type MatrixData, matmul, type Random, solve, sortedValues } from "@sepal/linalg";
import { type Features, takeColumns, takeRows } from "../../data/features.js";
import { weightedRows } from "../../data/hold-out.js";
import { gather, range } from "../../data/rows.js";
import type { TrainingSet } from "../../data/training-set.js";
import { momentsOf } from "../../statistics/moments.js";
import { withMeanOfOne } from "../../statistics/weighted.js";
import type { TransformerSet } from "../../transform/transformer.js";
import { deviationOf } from "../rescale.js";
import { type Direction, type Standardising, standardScores } from "./directions.js";

/** More rows would hardly turn a direction. */
const SAMPLE_ROWS = 2048;
/** Work grows with the square of the columns, so a wider table gives a random choice of them. */
const MOST_COLUMNS = 128;
/** A fit with fewer rows for each column would show the next step each row's own target. */
const ROWS_PER_COLUMN = 10;
/** Columns that are more alike than this are copies, and differ only by rounding. */
const COPIES = 0.9999;
const PENALTY = 1;

/** Some rows as standard scores, each times the root of its weight, which makes squares weighted. */
export interface Sample extends Standardising {
  readonly rows: Int32Array;
  readonly roots: Float64Array;
  readonly scores: Matrix;
}

/** Up to `count` of some values, in their order. */
function drawn(values: Int32Array, count: number, random: Random): Int32Array {
  if (values.length <= count) return values;
  return gather(values, random.choice(values.length, count, { replace: false }).sort());
}

/** Indicators and constants have no direction that a tree cannot follow already. */
function isMeasured({ cols, data, columns }: Features, col: number): boolean {
  if (columns[col].kind !== "number") return false;
  let first = Number.NaN;
  let second = Number.NaN;
  for (let cell = col; cell < data.length; cell += cols) {
    const value = data[cell];
    if (value === first || value === second || Number.isNaN(value)) continue;
    if (!Number.isNaN(second)) return true;
    second = first;
    first = value;
  }
  return false;
}

function weighedScores(
  standardising: Standardising,
  { cols, data }: MatrixData,
  roots: Float64Array,
): Float64Array {
  const own = new Float64Array(standardising.cols.length);
  const scores = new Float64Array(roots.length * own.length);
  for (let row = 0, cell = 0; row < roots.length; row++) {
    standardScores(standardising, data, row * cols, own);
    for (let place = 0; place < own.length; place++) scores[cell++] = roots[row] * own[place];
  }
  return scores;
}

/** Undefined where fewer than two columns can be used. */
export function drawSample(data: TransformerSet, random: Random): Sample | undefined {
  const rows = drawn(weightedRows(data), SAMPLE_ROWS, random);
  const features = takeRows(data.features, rows);
  const measured = range(0, features.cols).filter((col) => isMeasured(features, col));
  if (measured.length < 2) return undefined;
  const cols = drawn(measured, MOST_COLUMNS, random);
  const weights = data.weights && withMeanOfOne(gather(data.weights, rows));
  const roots = weights?.map(Math.sqrt) ?? new Float64Array(rows.length).fill(1);
  const moments = momentsOf({ features: takeColumns(features, cols), weights });
  const scales = moments.means.map((_, place) => deviationOf(moments, place));
  const standardising = { cols, centres: moments.means, scales };
  const scores = new Matrix(
    rows.length,
    cols.length,
    weighedScores(standardising, features, roots),
  );
  return { ...standardising, rows, roots, scores };
}

/** What tells apart the two columns of each of the most correlated pairs. */
export function differences({ scores }: Sample, count: number): Direction[] {
  const products = matmul(scores, scores, { transposeLeft: true });
  const pairs: { places: Int32Array; correlation: number }[] = [];
  for (let second = 1; second < scores.cols; second++) {
    for (let first = 0; first < second; first++) {
      const length = Math.sqrt(products.get(first, first) * products.get(second, second));
      const correlation = products.get(first, second) / length;
      if (Math.abs(correlation) < COPIES)
        pairs.push({ places: Int32Array.of(first, second), correlation });
    }
  }
  return pairs
    .sort((a, b) => Math.abs(b.correlation) - Math.abs(a.correlation))
    .slice(0, count)
    .map(({ places, correlation }) => ({
      places,
      weights: Float64Array.of(1, correlation < 0 ? 1 : -1),
    }));
}

/** Some rows' scores at `places`, then the intercept's column, and last the target. */
function designOf(
  { scores: { cols, data }, roots }: Sample,
  targets: Float64Array,
  rows: Int32Array,
  places: Int32Array,
): Float64Array {
  const design = new Float64Array(rows.length * (places.length + 2));
  for (let i = 0, cell = 0; i < rows.length; i++) {
    const row = rows[i];
    for (let at = 0; at < places.length; at++) design[cell++] = data[row * cols + places[at]];
    design[cell++] = roots[row];
    design[cell++] = roots[row] * targets[row];
  }
  return design;
}

/** Ridge regression with an intercept, scaled so that its largest weight is 1 in size. */
function ridgeDirection(
  sample: Sample,
  targets: Float64Array,
  rows: Int32Array,
  places: Int32Array,
): Direction {
  const size = places.length + 1;
  const design = new Matrix(rows.length, size + 1, designOf(sample, targets, rows, places));
  const products = matmul(design, design, { transposeLeft: true });
  const system = new Matrix(size, size);
  for (let at = 0; at < size; at++) {
    system.data.set(products.row(at).slice(0, size), at * size);
    system.data[at * size + at] += PENALTY;
  }
  const weights = solve(system, products.row(size).slice(0, size)).slice(0, -1);
  const largest = weights.reduce((most, weight) => Math.max(most, Math.abs(weight)), 0) || 1;
  return { places, weights: weights.map((weight) => weight / largest) };
}

/** The rows on one side of a random column's median. */
function oneSide({ scores, roots }: Sample, rows: Int32Array, random: Random): Int32Array {
  const place = random.integer(scores.cols);
  const sign = 2 * random.integer(2) - 1;
  const values = new Float64Array(rows).map(
    (row) => (sign * scores.data[row * scores.cols + place]) / roots[row] || 0,
  );
  const median = sortedValues(values)[values.length >> 1];
  return rows.filter((_, at) => values[at] >= median);
}

/** The rows of two classes, each drawn by its size, with a target of 1 for the first. */
function twoClasses(labels: Float64Array, random: Random): [Int32Array, Float64Array] {
  const first = labels[random.integer(labels.length)];
  const others = labels.filter((label) => label !== first);
  const second = others.length > 0 ? others[random.integer(others.length)] : first;
  return [
    range(0, labels.length).filter((row) => labels[row] === first || labels[row] === second),
    labels.map((label) => Number(label === first)),
  ];
}

/** From 0 to 1, since the penalty would otherwise pull a far intercept into the slopes. */
function inUnitRange(targets: Float64Array): Float64Array {
  const [low, high] = [Math.min(...targets) / 2, Math.max(...targets) / 2];
  return targets.map((target) => (target / 2 - low) / (high - low || 1));
}

/**
 * The directions in which the target rises fastest: overall, and then in random halves of the rows,
 * of which every other one also has only half the columns.
 */
export function slopes(
  sample: Sample,
  data: TrainingSet,
  count: number,
  random: Random,
): Direction[] {
  const given = new Float64Array(gather(data.task.targetsOf(data), sample.rows));
  const places = range(0, sample.cols.length);
  return Array.from({ length: count }, (_, fit) => {
    const [all, targets] =
      data.task.name === "classification"
        ? twoClasses(given, random)
        : [range(0, given.length), inUnitRange(given)];
    const rows = fit === 0 ? all : oneSide(sample, all, random);
    const width = Math.min(places.length / (1 + (fit % 2)), rows.length / ROWS_PER_COLUMN);
    return ridgeDirection(
      sample,
      targets,
      rows,
      drawn(places, Math.max(2, Math.ceil(width)), random),
    );
  });
}
