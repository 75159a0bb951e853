import { rules } from "@sepal/linalg/options";
import type { Learned } from "../contract/definition.js";
import { describeColumn } from "../data/features.js";
import { defineTransformer } from "../transform/transformer.js";
import {
  columnStep,
  crossFitRules,
  encodeSelected,
  type Selection,
  selectionRule,
  selectOfKind,
} from "./encode/column-step.js";
import {
  type CrossFitOptions,
  type Encodings,
  type OriginDetails,
  originsOf,
} from "./encode/encodings.js";
import { fitTextScore, SCORED_TERMS } from "./encode/text.js";
import { learnVocabulary, MIN_TERM_ROWS } from "./encode/vocabulary.js";
import { requireTarget } from "./require-target.js";

export interface TextFeaturesOptions extends CrossFitOptions {
  /**
   * The columns to encode, by name or index. By default, all text.
   * @default null
   */
  readonly select?: Selection;
  /**
   * "terms" gives a column of tf-idf weights for each term. "score" gives what a linear model of
   * those weights predicts of the target. "auto" is "score" where there is a target.
   * @default "auto"
   */
  readonly output?: "auto" | "score" | "terms";
  /**
   * The most words and pairs to keep of each column: by default 20,000 for a score, and otherwise 256.
   * @default null
   */
  readonly maxTerms?: number | null;
  /**
   * A term in fewer rows is not kept. It is at least 5.
   * @default 5
   */
  readonly minRows?: number;
}

export interface TextFeaturesDetails extends OriginDetails {
  /** For each column, the words and pairs that it keeps, the most frequent first. Null if it has none. */
  readonly terms: (string[] | null)[];
}

/** Features are dense, so each term costs 8 bytes a row. */
const TERM_COLUMNS = 256;
/** A score for each class costs a fit and a coefficient for each term. */
const MAX_SCORES = 64;

function termsByColumn({ state, columns }: Learned<unknown, Encodings>): (string[] | null)[] {
  const lists: (string[] | null)[] = columns.map(() => null);
  for (const { col, learned } of state) {
    if (learned && "vocabulary" in learned) lists[col] = [...learned.vocabulary.terms];
  }
  return lists;
}

/** Replaces free text, in any language, with numbers made from its words and pairs of words. */
export const textFeatures = defineTransformer<TextFeaturesOptions, Encodings, TextFeaturesDetails>({
  ...columnStep("textFeatures"),
  options: {
    select: [selectionRule(), null],
    output: [rules.oneOf("auto", "score", "terms"), "auto"],
    maxTerms: [rules.orNull(rules.integer(1)), null],
    minRows: [rules.integer(MIN_TERM_ROWS), MIN_TERM_ROWS],
    ...crossFitRules(),
  },
  fit(data, { select, output, maxTerms, minRows }, warn) {
    const { features } = data;
    const isScored = output === "auto" ? Boolean(data.task) : output === "score";
    const training = isScored && requireTarget("textFeatures", data);
    const most = maxTerms ?? (isScored ? SCORED_TERMS : TERM_COLUMNS);
    const selected = selectOfKind("textFeatures", features, select, "string");
    return encodeSelected(features, selected, function* (col) {
      const vocabulary = yield* learnVocabulary(data, col, most, minRows);
      if (vocabulary.terms.length === 0) {
        warn(
          `textFeatures left out ${describeColumn(features, col)}: no word is in ${minRows} rows.`,
        );
        return [];
      }
      if (!training) return [{ encoder: "textTerms", col, learned: { vocabulary } }];
      const learned = yield* fitTextScore(training, col, vocabulary, MAX_SCORES);
      return [{ encoder: "textScore", col, learned }];
    });
  },
  details: { origins: originsOf, terms: termsByColumn },
});
