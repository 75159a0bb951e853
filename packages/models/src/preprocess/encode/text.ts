// Free text as numbers: a column for each term, or what a linear model of all terms predicts.
import { Random } from "@sepal/linalg";
import { rules } from "@sepal/linalg/options";
import type { Features } from "../../data/features.js";
import { weightedRows } from "../../data/hold-out.js";
import type { TrainingSet } from "../../data/training-set.js";
import type { Routine } from "../../runtime/job.js";
import { scaleOf } from "../rescale.js";
import { type TargetColumns, targetColumnsOf, targetMoments, targetNames } from "./cross-fit.js";
import { derivedColumn, derivedPart, type Encoder } from "./encoder.js";
import { type TermWeights, weigherOf } from "./term-weights.js";
import { TEXTS_PER_PAUSE, textAt, type Vocabulary, vocabularyRule } from "./vocabulary.js";

export interface TextScore {
  readonly vocabulary: Vocabulary;
  readonly names: readonly string[];
  /** For each name in turn, a coefficient for each term. */
  readonly coefficients: Float64Array;
}

/** A score's width does not grow with its vocabulary, so that can be large. */
export const SCORED_TERMS = 20_000;
/** The penalty of the ridge regression. Rows have length 1, so one value suits most texts. */
const PENALTY = 2;
/** Each pass takes the error to about half, or less. */
const PASSES = 8;

/** Cross-fitting follows fitting on the same rows, whose terms last only as long as those rows. */
const weighed = new WeakMap<Features, Map<Vocabulary, TermWeights[]>>();

/** Each row's terms. Rows with the same text share them. */
function* weighRows(
  features: Features,
  col: number,
  vocabulary: Vocabulary,
): Routine<TermWeights[]> {
  const byVocabulary = weighed.get(features) ?? new Map<Vocabulary, TermWeights[]>();
  const known = byVocabulary.get(vocabulary);
  if (known) return known;
  const weigh = weigherOf(vocabulary);
  const byCode: TermWeights[] = new Array(features.columns[col].categories?.length ?? 0);
  const missing = weigh("");
  const rows: TermWeights[] = [];
  for (let row = 0; row < features.rows; row++) {
    const code = features.data[row * features.cols + col];
    if (!Number.isNaN(code)) byCode[code] ??= weigh(textAt(features, col, row));
    rows.push(byCode[code] ?? missing);
    if (row % TEXTS_PER_PAUSE === 0) yield;
  }
  weighed.set(features, byVocabulary.set(vocabulary, rows));
  return rows;
}

export function scoreOf(
  { indices, weights }: TermWeights,
  coefficients: Float64Array,
  first: number,
): number {
  let score = 0;
  for (let i = 0; i < indices.length; i++) score += weights[i] * coefficients[first + indices[i]];
  return score;
}

export function addRow(
  { indices, weights }: TermWeights,
  step: number,
  coefficients: Float64Array,
  first: number,
): void {
  for (let i = 0; i < indices.length; i++) coefficients[first + indices[i]] += step * weights[i];
}

/** Ridge regression on each standardised column of the target, by dual coordinate descent. */
function* fitRidge(
  texts: readonly TermWeights[],
  termCount: number,
  target: TargetColumns,
  rows: Int32Array,
): Routine<Float64Array> {
  const { width, slots, values, weights } = target;
  const { means, variances } = targetMoments(target, rows);
  const coefficients = new Float64Array(width * termCount);
  const random = new Random(0);
  const order = rows.slice();
  for (let slot = 0, first = 0; slot < width; slot++, first += termCount) {
    const scale = scaleOf(Math.sqrt(variances[slot]), means[slot]);
    const duals = new Float64Array(texts.length);
    for (let pass = 0; pass < PASSES; pass++) {
      for (const row of random.shuffle(order)) {
        const wanted = ((slots[row] === slot ? values[row] : 0) - means[slot]) / scale;
        const error = wanted - scoreOf(texts[row], coefficients, first);
        const step = (weights[row] * error - PENALTY * duals[row]) / (weights[row] + PENALTY);
        duals[row] += step;
        addRow(texts[row], step, coefficients, first);
      }
      yield;
    }
  }
  return coefficients;
}

export function* fitTextScore(
  data: TrainingSet,
  col: number,
  vocabulary: Vocabulary,
  maxWidth: number,
): Routine<TextScore> {
  const target = targetColumnsOf(data, maxWidth);
  const texts = yield* weighRows(data.features, col, vocabulary);
  const coefficients = yield* fitRidge(texts, vocabulary.terms.length, target, weightedRows(data));
  return { vocabulary, names: targetNames("score", data, target.width), coefficients };
}

export function writeScores(
  output: Float64Array,
  row: number,
  text: TermWeights,
  learned: TextScore,
): void {
  const { vocabulary, names, coefficients } = learned;
  for (let slot = 0; slot < names.length; slot++) {
    output[row * names.length + slot] = scoreOf(text, coefficients, slot * vocabulary.terms.length);
  }
}

export const textScore: Encoder<TextScore> = {
  encode(features, col, learned) {
    const [part, output] = derivedPart(features, col, learned.names);
    const weigh = weigherOf(learned.vocabulary);
    for (let row = 0; row < features.rows; row++) {
      writeScores(output, row, weigh(textAt(features, col, row)), learned);
    }
    return part;
  },

  *crossFit(data, col, learned, folds) {
    const { vocabulary, names } = learned;
    const [part, output] = derivedPart(data.features, col, names);
    const target = targetColumnsOf(data, names.length);
    const texts = yield* weighRows(data.features, col, vocabulary);
    weighed.get(data.features)?.delete(vocabulary);
    for (const { training, held } of folds) {
      const coefficients = yield* fitRidge(texts, vocabulary.terms.length, target, training);
      const ofFold = { ...learned, coefficients };
      for (const row of held) writeScores(output, row, texts[row], ofFold);
    }
    return part;
  },

  saved: () =>
    rules.refined(
      rules.fields<TextScore>({
        vocabulary: vocabularyRule(),
        names: rules.listOf(rules.text(), 1),
        coefficients: rules.floats(),
      }),
      "a coefficient for each name and term",
      ({ vocabulary, names, coefficients }) =>
        coefficients.length === names.length * vocabulary.terms.length,
    ),
};

export const textTerms: Encoder<{ readonly vocabulary: Vocabulary }> = {
  encode(features, col, { vocabulary }) {
    const weigh = weigherOf(vocabulary);
    return {
      columns: vocabulary.terms.map((term) => derivedColumn(features.columns[col], term)),
      write(target, width, offset, start, end) {
        for (let row = start; row < end; row++) {
          addRow(weigh(textAt(features, col, row)), 1, target, row * width + offset);
        }
      },
    };
  },
  saved: () => rules.fields({ vocabulary: vocabularyRule() }),
};
