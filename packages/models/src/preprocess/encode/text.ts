// Free text as numbers: a column for each term, or what a linear model of all terms predicts.
import { rules } from "@sepal/linalg/options";
import type { Features } from "../../data/features.js";
import { weightedRows } from "../../data/hold-out.js";
import type { TrainingSet } from "../../data/training-set.js";
import type { Routine } from "../../runtime/job.js";
import { remember } from "../../runtime/remember.js";
import type { Part } from "../assemble.js";
import { type Folds, targetColumnsOf, targetNames } from "./cross-fit.js";
import { derivedColumn, derivedPart, type Encoder } from "./encoder.js";
import { fitRidges } from "./ridge.js";
import type { TermWeights, Vocabulary } from "./term-weights.js";
import { rowWeigher, TEXTS_PER_PAUSE, vocabularyRule } from "./vocabulary.js";

export interface TextScore {
  readonly vocabulary: Vocabulary;
  readonly names: readonly string[];
  /** For each name in turn, a coefficient for each term. */
  readonly coefficients: Float64Array;
}

/** A score's width does not grow with its vocabulary, so that can be large. */
export const SCORED_TERMS = 20_000;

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
  const weigh = rowWeigher(features, col, vocabulary);
  const byCode: TermWeights[] = new Array(features.columns[col].categories?.length ?? 0);
  const rows: TermWeights[] = [];
  for (let row = 0; row < features.rows; row++) {
    const code = features.data[row * features.cols + col];
    if (!Number.isNaN(code)) byCode[code] ??= weigh(row);
    rows.push(byCode[code] ?? weigh(row));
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

function* newTextScore(
  data: TrainingSet,
  col: number,
  vocabulary: Vocabulary,
  maxWidth: number,
): Routine<TextScore> {
  const target = targetColumnsOf(data, maxWidth);
  const texts = yield* weighRows(data.features, col, vocabulary);
  let coefficients: Float64Array = new Float64Array(0);
  yield* fitRidges(texts, vocabulary.terms.length, target, [weightedRows(data)], (fitted) => {
    coefficients = fitted;
  });
  return { vocabulary, names: targetNames("score", data, target.width), coefficients };
}

/** Preparations of one fold, such as a scaled one and a plain one, share the score of its text. */
export function fitTextScore(
  data: TrainingSet,
  col: number,
  vocabulary: Vocabulary,
  maxWidth: number,
): Routine<TextScore> {
  return remember(
    data.features,
    [newTextScore, vocabulary, data.task.targetsOf(data), maxWidth],
    () => newTextScore(data, col, vocabulary, maxWidth),
  );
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

function* crossFitScores(
  data: TrainingSet,
  col: number,
  learned: TextScore,
  folds: Folds,
): Routine<Part> {
  const { vocabulary, names } = learned;
  const [part, output] = derivedPart(data.features, col, names);
  const target = targetColumnsOf(data, names.length);
  const texts = yield* weighRows(data.features, col, vocabulary);
  weighed.get(data.features)?.delete(vocabulary);
  const rowSets = folds.map(({ training }) => training);
  yield* fitRidges(texts, vocabulary.terms.length, target, rowSets, (coefficients, fold) => {
    const ofFold = { ...learned, coefficients };
    for (const row of folds[fold].held) writeScores(output, row, texts[row], ofFold);
  });
  return part;
}

export const textScore: Encoder<TextScore> = {
  encode(features, col, learned) {
    const [part, output] = derivedPart(features, col, learned.names);
    const weigh = rowWeigher(features, col, learned.vocabulary);
    for (let row = 0; row < features.rows; row++) {
      writeScores(output, row, weigh(row), learned);
    }
    return part;
  },

  crossFit: (data, col, learned, folds) =>
    remember(data.features, [crossFitScores, learned, folds], () =>
      crossFitScores(data, col, learned, folds),
    ),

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
    const weigh = rowWeigher(features, col, vocabulary);
    return {
      columns: vocabulary.terms.map((term) => derivedColumn(features.columns[col], term)),
      write(target, width, offset, start, end) {
        for (let row = start; row < end; row++) {
          addRow(weigh(row), 1, target, row * width + offset);
        }
      },
    };
  },
  saved: () => rules.fields({ vocabulary: vocabularyRule() }),
};
