// Target encoding: a category stands for the mean target of its rows, shrunk towards that of all.
import { checkTableSize } from "@sepal/linalg";
import { type Rule, rules } from "@sepal/linalg/options";
import { weightedRows } from "../../data/hold-out.js";
import type { TrainingSet } from "../../data/training-set.js";
import { type Category, categoryCodes, sortedCategoriesRule } from "../categories.js";
import { scaleOf } from "../rescale.js";
import { type TargetColumns, targetColumnsOf, targetMoments, targetNames } from "./cross-fit.js";
import { derivedPart, type Encoder } from "./encoder.js";

export type Smooth = number | "auto";

/** An output is `(mean - centre) / scale`. */
export interface TargetMeans {
  readonly categories: readonly Category[];
  readonly names: readonly string[];
  /** A row for each category, and a last one for any other. A column for each name. */
  readonly means: Float64Array;
  readonly centres: Float64Array;
  readonly scales: Float64Array;
  readonly smooth: Smooth;
}

export function smoothRule(): Rule<Smooth> {
  return rules.either(rules.nonNegative(), rules.oneOf("auto"));
}

/** With "auto", the overall mean counts as many rows as the category's variance over that of all. */
function shrunkMeans(
  target: TargetColumns,
  codes: Int32Array,
  count: number,
  rows: Int32Array,
  smooth: Smooth,
): Float64Array {
  const { width, slots, values, weights } = target;
  const overall = targetMoments(target, rows);
  const totals = new Float64Array(count + 1);
  const [sums, squares] = [0, 0].map(() => new Float64Array(totals.length * width));
  // A value is summed about the mean, so that a large offset costs no digits. Classes need no pivot.
  const pivot = width === 1 ? overall.means[0] : 0;
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    if (codes[row] === count) continue;
    const at = codes[row] * width + slots[row];
    totals[codes[row]] += weights[row];
    const deviation = values[row] - pivot;
    sums[at] += weights[row] * deviation;
    squares[at] += weights[row] * (deviation * deviation);
  }
  return sums.map((sum, at) => {
    const total = totals[Math.floor(at / width)];
    const [prior, spread] = [overall.means[at % width], overall.variances[at % width]];
    if (total === 0 || spread === 0) return prior;
    const variance = Math.max(0, squares[at] / total - (sum / total) ** 2);
    const priorWeight = smooth === "auto" ? variance / spread : smooth;
    return prior + (sum + total * (pivot - prior)) / (total + priorWeight);
  });
}

export function fitTargetMeans(
  data: TrainingSet,
  col: number,
  categories: readonly Category[],
  options: { smooth: Smooth; maxWidth: number; standardize: boolean },
): TargetMeans {
  const { smooth, maxWidth, standardize } = options;
  const target = targetColumnsOf(data, maxWidth);
  checkTableSize(categories.length, target.width, "The table of each category's mean target");
  const rows = weightedRows(data);
  const codes = categoryCodes(data.features, col, categories);
  const { means, variances } = targetMoments(target, rows);
  return {
    categories,
    names: targetNames("mean", data, target.width),
    means: shrunkMeans(target, codes, categories.length, rows, smooth),
    // The target's spread and not the output's, so that a column that tells little stays small.
    centres: means.map((mean) => (standardize ? mean : 0)),
    scales: means.map((mean, slot) =>
      standardize ? scaleOf(Math.sqrt(variances[slot]), mean) : 1,
    ),
    smooth,
  };
}

export function writeMeans(
  output: Float64Array,
  row: number,
  code: number,
  { means, centres, scales }: Pick<TargetMeans, "means" | "centres" | "scales">,
): void {
  const width = scales.length;
  for (let slot = 0; slot < width; slot++) {
    output[row * width + slot] = (means[code * width + slot] - centres[slot]) / scales[slot];
  }
}

export const targetMeans: Encoder<TargetMeans> = {
  encode(features, col, learned) {
    const [part, output] = derivedPart(features, col, learned.names);
    const codes = categoryCodes(features, col, learned.categories);
    for (let row = 0; row < codes.length; row++) writeMeans(output, row, codes[row], learned);
    return part;
  },

  *crossFit(data, col, learned, folds) {
    const { categories, names, smooth } = learned;
    const [part, output] = derivedPart(data.features, col, names);
    const codes = categoryCodes(data.features, col, categories);
    const target = targetColumnsOf(data, names.length);
    for (const { training, held } of folds) {
      const means = shrunkMeans(target, codes, categories.length, training, smooth);
      const ofFold = { ...learned, means };
      for (const row of held) writeMeans(output, row, codes[row], ofFold);
      yield;
    }
    return part;
  },

  saved: () =>
    rules.refined(
      rules.fields<TargetMeans>({
        categories: sortedCategoriesRule(),
        names: rules.listOf(rules.text(), 1),
        means: rules.floats(),
        centres: rules.floats(),
        scales: rules.floats(undefined, (scale) => scale > 0 && Number.isFinite(scale)),
        smooth: smoothRule(),
      }),
      "a centre and a scale for each name, and a mean for each name and category",
      ({ categories, names: { length }, means, centres, scales }) =>
        centres.length === length &&
        scales.length === length &&
        means.length === (categories.length + 1) * length,
    ),
};
