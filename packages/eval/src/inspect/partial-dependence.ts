import { type ColumnKind, cellOf, Matrix, Random, SepalError, show } from "@sepal/linalg";
import { type OptionRules, resolveOptions, rules } from "@sepal/linalg/options";
import type { FitOptions, Input, Label, RunOptions } from "@sepal/models";
import { type FeatureColumn, type Features, type Routine, within } from "@sepal/models/contract";
import {
  describeColumn,
  findFeatures,
  gather,
  matchInput,
  type Predictor,
  predictInBlocks,
  range,
  recordOf,
  runAsync,
  takeRows,
  toWeights,
  usesOf,
  weightedMean,
} from "@sepal/models/internal";
import { SEED_RULE, type SeedOption } from "../split/splitter.js";
import { checkModel } from "../validate/meta-estimator.js";
import { gridOf } from "./grid.js";

type Value = number | boolean | Date | string | null;

interface OwnOptions extends SeedOption {
  /**
   * The values to try, written as in a row. `null` among them is a missing value.
   * @default a grid of the column's values in X
   */
  readonly values?: readonly Value[] | null;
  /**
   * The most values in the grid. Of categories, the most common are kept.
   * @default 100
   */
  readonly gridResolution?: number;
  /**
   * Where the grid starts and ends, if the column has too many values to try each.
   * @default [0.05, 0.95]
   */
  readonly percentiles?: readonly number[];
  /**
   * The most rows to average over. Of more, a random sample is taken.
   * @default 1000, or fewer for more than 200 columns
   */
  readonly maxRows?: number | null;
}

export interface DependenceOptions
  extends OwnOptions,
    Pick<FitOptions, "sampleWeight">,
    Omit<RunOptions, "pool"> {}

export interface PartialDependence {
  readonly column: string;
  readonly kind: ColumnKind;
  readonly values: Value[];
  /** A classifier's, in the order of `average`. */
  readonly classes?: Label[];
  /** The mean prediction at each value: a curve for each class's probability, or one for a number. */
  readonly average: number[][];
  /** How many rows each mean is of. */
  readonly rows: number;
}

interface Grid {
  readonly header: FeatureColumn;
  readonly points: readonly number[];
}

const USUAL_ROWS = 1000;
const LEAST_ROWS = 20;
const USUAL_CELLS = 200_000;

function optionRules(): OptionRules<OwnOptions> {
  const values = rules.rule<readonly Value[]>(
    "an array of one or more values",
    (given) => Array.isArray(given) && given.length > 0,
  );
  const percentiles = rules.refined(
    rules.listOfLength(rules.between(0, 1), 2),
    "a lower share and then a higher one",
    ([low, high]) => low < high,
  );
  return {
    values: [rules.orNull(values), null],
    gridResolution: [rules.integer(2), 100],
    percentiles: [percentiles, [0.05, 0.95]],
    maxRows: [rules.orNull(rules.integer(1)), null],
    seed: SEED_RULE,
  };
}

/** The caller's values, read as the model reads that column of a row. */
function givenGrid(model: Predictor, col: number, values: readonly Value[]): Grid {
  const { columns, schema, version1Text } = recordOf(model);
  const shape = {
    columns: [columns[col]],
    named: true,
    schema: schema && [schema[col]],
    version1Text,
  };
  const read = matchInput(
    values.map((value) => [value]),
    shape,
  );
  return { header: read.columns[0], points: [...read.data] };
}

function sampleRows(
  { rows, cols }: Features,
  weights: Float64Array | undefined,
  { maxRows, seed }: Required<OwnOptions>,
): Int32Array {
  const most =
    maxRows ?? Math.max(LEAST_ROWS, Math.min(USUAL_ROWS, Math.floor(USUAL_CELLS / cols)));
  const counted = range(0, rows).filter((row) => !weights || weights[row] > 0);
  return counted.length <= most ? counted : new Random(seed).shuffle(counted).slice(0, most);
}

function* averageOver(
  model: Predictor,
  sample: Features,
  weights: Float64Array | undefined,
  col: number,
  { header, points }: Grid,
): Routine<number[][]> {
  const columns = sample.columns.with(col, header);
  const mayHaveMissing = sample.mayHaveMissing || points.some(Number.isNaN);
  const curves: number[][] = [];
  for (const [step, point] of points.entries()) {
    const data = sample.data.slice();
    for (let cell = col; cell < data.length; cell += sample.cols) data[cell] = point;
    const predicting = predictInBlocks(model, { ...sample, data, columns, mayHaveMissing });
    const outputs = yield* within(step / points.length, (step + 1) / points.length, predicting);
    for (let output = 0; output < outputs.cols; output++) {
      curves[output] ??= [];
      curves[output].push(weightedMean(outputs.column(output), weights));
    }
    yield (step + 1) / points.length;
  }
  return curves;
}

function findColumn(model: Predictor, features: Features, column: string | number): number {
  if (rules.violation(rules.either(rules.text(), rules.integer(0)), column)) {
    throw new SepalError(
      "invalid-input",
      `partialDependence takes one column, by its name or index, not ${show(column)}.`,
    );
  }
  const [col] = findFeatures(features, [column]);
  if (usesOf(model)[col]) return col;
  throw new SepalError(
    "invalid-input",
    `The model makes no use of ${describeColumn(features, col)}, so nothing depends on it. Choose one of model.usedColumns.`,
    { columns: [features.columns[col].name] },
  );
}

/** A model's mean prediction for some rows, were one column set to each of some values in all. */
export async function partialDependence(
  model: Predictor,
  X: Input,
  column: string | number,
  { sampleWeight, signal, onProgress, ...options }: DependenceOptions = {},
): Promise<PartialDependence> {
  checkModel(model, "partialDependence");
  const settings = resolveOptions("partialDependence", optionRules(), options);
  const features = matchInput(X, recordOf(model));
  const col = findColumn(model, features, column);
  const header = features.columns[col];
  const own = new Matrix(features.rows, features.cols, features.data).column(col);
  const grid = settings.values
    ? givenGrid(model, col, settings.values)
    : { header, points: gridOf(header, own, settings.gridResolution, settings.percentiles) };
  if (features.rows === 0 || grid.points.length === 0) {
    throw new SepalError(
      "invalid-input",
      `X has no value in ${describeColumn(features, col)}. Pass rows that have some.`,
      { columns: [header.name] },
    );
  }
  const weights = sampleWeight && toWeights(sampleWeight, features.rows);
  const rows = sampleRows(features, weights, settings);
  const averaging = averageOver(
    model,
    takeRows(features, rows),
    weights && gather(weights, rows),
    col,
    grid,
  );
  return {
    column: header.name,
    kind: header.kind,
    values: grid.points.map((point) => cellOf(grid.header, point)),
    ...("classes" in model && { classes: [...(model.classes as Label[])] }),
    average: await runAsync(averaging, { signal, onProgress }),
    rows: rows.length,
  };
}
