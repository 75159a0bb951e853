// A linear model of columns that are encoded one by one is a sum with a term for each column. Written
// so, it needs neither the encoders nor what they learnt.
import type { ColumnSchema } from "@sepal/linalg";
import type { PipelineDetails } from "../../compose/pipeline.js";
import type { AnyModel } from "../../contract/estimator-definition.js";
import { recordOf } from "../../contract/fitted.js";
import type { Features } from "../../data/features.js";
import type { LinearState } from "../../linear/linear-model.js";
import { autoPrepare } from "../../preprocess/auto-prepare.js";
import { type Encoding, type Encodings, encodeAll } from "../../preprocess/encode/encodings.js";
import type { Model } from "../../tasks/classification-model.js";
import { runtime } from "../calls.js";
import { allowedError, toBits, toWithin } from "../numbers.js";
import type { AnyStage } from "../runtime/index.js";

const LINEAR_KINDS = ["elasticNet", "linearRegression", "logisticRegression", "ridge"];

/** A scale below 1 is kept this roughly, so that the same values overflow. The slope makes up the rest. */
const SCALE_DIGITS = 2;
/** A slope multiplies a value of any size, so it keeps nearly all its 52 bits. */
const SLOPE_BITS = 48;

/** An encoding with its outputs for each of `probesOf`'s rows. */
interface Probed {
  readonly encoding: Encoding;
  readonly outputs: Features;
}

function isTerm({ encoder, learned }: Encoding, { kind, categories }: ColumnSchema): boolean {
  if (kind === "string")
    return !!categories && (encoder === "categoryIndicators" || encoder === "targetMeans");
  return encoder === "missingIndicator" || (encoder === "scaled" && learned.fill !== null);
}

/** A cell from which a term is counted, a missing value, and then each category. */
function probesOf({ name, kind = "number", categories }: ColumnSchema, fill: number): Features {
  // No category is this long, so it stands for an unknown one.
  const texts = categories && [...categories, `${categories.join()}?`];
  const data = Float64Array.from([
    categories?.length ?? fill,
    Number.NaN,
    ...(categories?.keys() ?? []),
  ]);
  const columns = [{ name, kind, categories: texts }];
  return { rows: data.length, cols: 1, data, columns, named: true, mayHaveMissing: true };
}

/** What a column adds to one output. */
interface Term {
  /** For a missing value, and then for each category. */
  readonly effects: number[];
  slope: number;
}

function roughScale(scale: number): number {
  return Math.min(Number(scale.toPrecision(SCALE_DIGITS)), 1);
}

/** One output's bias and terms, from a weight for each encoded column and then its bias. */
function sumOf(
  weights: Float64Array,
  probed: readonly Probed[],
  columns: readonly ColumnSchema[],
): { bias: number; terms: Term[] } {
  let bias = weights[weights.length - 1];
  let first = 0;
  const terms = columns.map(
    ({ categories = [] }): Term => ({ effects: [0, ...categories.map(() => 0)], slope: 0 }),
  );
  for (const { encoding, outputs } of probed) {
    const own = weights.subarray(first, first + outputs.cols);
    const effectOf = (row: number): number =>
      own.reduce((sum, weight, col) => sum + weight * outputs.data[row * own.length + col], 0);
    const term = terms[encoding.col];
    const start = effectOf(0);
    for (let row = 1; row < outputs.rows; row++) term.effects[row - 1] += effectOf(row) - start;
    if (encoding.encoder === "scaled") {
      const { scale } = encoding.learned;
      term.slope = own[0] * (roughScale(scale) / scale);
    }
    bias += start;
    first += outputs.cols;
  }
  return { bias, terms };
}

/** Each unit's weights. Only differences between logits matter, so the first class's become 0. */
function unitsOf(parameters: Float64Array, width: number): Float64Array[] {
  const units = Array.from({ length: parameters.length / width }, (_, unit) =>
    parameters.subarray(unit * width, (unit + 1) * width),
  );
  if (units.length === 1) return units;
  return units.slice(1).map((unit) => unit.map((weight, at) => weight - units[0][at]));
}

/** The terms of every output, as `runtime.additive` takes them. Rounding moves no sum by more than `error`. */
function packed(
  sums: readonly (readonly Term[])[],
  columns: readonly ColumnSchema[],
  error: number,
): [ifMissing: Float64Array, effects: Float64Array, slopes: Float64Array] {
  const rounded = columns.filter((_, col) =>
    sums.some((terms) => terms[col].effects.some(Boolean)),
  );
  const each = error / Math.max(rounded.length, 1);
  const numbersOf = (ofTerm: (term: Term, col: number) => number | number[]): Float64Array =>
    Float64Array.from(sums.flatMap((terms) => terms.flatMap(ofTerm)));
  const ifMissing = numbersOf(({ effects }) => effects[0]);
  const ofCategories = numbersOf(({ effects }) => effects.slice(1));
  const slopes = numbersOf(({ slope }, col) => (columns[col].categories ? [] : slope));
  return [toWithin(ifMissing, each), toWithin(ofCategories, each), toBits(slopes, SLOPE_BITS)];
}

/** The stages of `autoPrepare` with a linear model. Undefined for any other, or with dates or free text. */
export function additiveStages(
  model: AnyModel,
  columns: readonly ColumnSchema[],
): AnyStage[] | undefined {
  if (model.kind !== "pipeline" || recordOf(model).version1Text) return undefined;
  const { steps, final } = recordOf(model).state as PipelineDetails;
  if (
    steps.length !== 1 ||
    steps[0].kind !== autoPrepare.kind ||
    !LINEAR_KINDS.includes(final.kind)
  )
    return undefined;
  const encodings = recordOf(steps[0]).state as Encodings;
  if (!encodings.every((encoding) => isTerm(encoding, columns[encoding.col]))) return undefined;

  const centres = columns.map(() => 0);
  const scales = columns.map(() => 1);
  const probed = encodings.map((encoding): Probed => {
    const { col } = encoding;
    if (encoding.encoder === "scaled") {
      centres[col] = encoding.learned.fill as number;
      scales[col] = roughScale(encoding.learned.scale);
    }
    const probes = probesOf(columns[col], centres[col]);
    return { encoding, outputs: encodeAll(probes, [{ ...encoding, col: 0 }], "The model") };
  });
  const { parameters } = recordOf(final).state as LinearState;
  const sums = unitsOf(parameters, final.columns.length + 1).map((weights) =>
    sumOf(weights, probed, columns),
  );
  const { classes } = model as Partial<Model>;
  const largest = parameters.reduce((most, weight) => Math.max(most, Math.abs(weight)), 0);
  const error = allowedError(classes ? "logit" : "value", largest);
  const stage = runtime.additive(
    runtime.shared(columns),
    centres,
    scales,
    sums.map(({ bias }) => bias),
    ...packed(
      sums.map(({ terms }) => terms),
      columns,
      error,
    ),
  );
  return classes ? [stage, runtime.againstFirstClass] : [stage];
}
