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
import { allowedError } from "../numbers.js";
import type { AnyStage, Term } from "../runtime/index.js";

const LINEAR_KINDS = ["elasticNet", "linearRegression", "logisticRegression", "ridge"];

/** A scale is kept this roughly, so that the same values overflow. The weight makes up the rest. */
const SCALE_DIGITS = 2;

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

/** One output's bias and terms, from a weight for each encoded column and then its bias. */
function sumOf(
  weights: Float64Array,
  probed: readonly Probed[],
  cols: number,
): { bias: number; terms: number[][] } {
  let bias = weights[weights.length - 1];
  let first = 0;
  const terms = Array.from({ length: cols }, (): number[] => []);
  for (const { encoding, outputs } of probed) {
    const own = weights.subarray(first, first + outputs.cols);
    const effectOf = (row: number): number =>
      own.reduce((sum, weight, col) => sum + weight * outputs.data[row * own.length + col], 0);
    const term = terms[encoding.col];
    const start = effectOf(0);
    for (let row = 1; row < outputs.rows; row++)
      term[row - 1] = (term[row - 1] ?? 0) + (effectOf(row) - start);
    if (encoding.encoder === "scaled") {
      const { fill, scale } = encoding.learned;
      const rough = Number(scale.toPrecision(SCALE_DIGITS));
      term.push(fill as number, rough, own[0] * (rough / scale));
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

  const probed = encodings.map((encoding): Probed => {
    const fill = encoding.encoder === "scaled" ? (encoding.learned.fill as number) : 0;
    const probes = probesOf(columns[encoding.col], fill);
    return { encoding, outputs: encodeAll(probes, [{ ...encoding, col: 0 }], "The model") };
  });
  const { parameters } = recordOf(final).state as LinearState;
  const { classes } = model as Partial<Model>;
  const largest = parameters.reduce((most, weight) => Math.max(most, Math.abs(weight)), 0);
  const error = allowedError(classes ? "logit" : "value", largest) / columns.length;
  const decimals = Math.ceil(-Math.log10(2 * error));
  const rounded = (effect: number): number =>
    decimals > 100 ? effect : Number(effect.toFixed(decimals)) + 0;
  const sums = unitsOf(parameters, final.columns.length + 1).map((weights): [number, ...Term[]] => {
    const { bias, terms } = sumOf(weights, probed, columns.length);
    // A weight multiplies a value of any size, so it stays exact.
    const isEffect = (col: number, at: number): boolean => at === 0 || !!columns[col].categories;
    return [
      bias,
      ...terms.map((term, col) =>
        term.map((value, at) => (isEffect(col, at) ? rounded(value) : value)),
      ),
    ];
  });
  const stage = runtime.additive(runtime.shared(columns), sums);
  return classes ? [stage, runtime.againstFirstClass] : [stage];
}
