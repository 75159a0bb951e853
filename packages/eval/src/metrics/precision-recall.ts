import { SepalError, show } from "@sepal/linalg";
import { type OptionRules, resolveOptions, rules } from "@sepal/linalg/options";
import type { Warn } from "@sepal/models/contract";
import { sum } from "../stats/summary.js";
import { type ClassOutcome, positiveCode } from "./class-outcome.js";
import { labelMetric, type Metric, POSITIVE_RULE, type PositiveOption } from "./metric.js";
import { seenClasses, type Tally, tallyOf } from "./tally.js";

export interface AverageOptions extends PositiveOption {
  /**
   * "binary" scores the positive class alone. "macro" is the mean over classes, "weighted" weighs
   * that by their rows, and "micro" adds up the counts of all classes first.
   * @default "binary"
   */
  readonly average?: "binary" | "macro" | "weighted" | "micro";
}

export interface FBetaOptions extends AverageOptions {
  /** How many times as much recall matters as precision. */
  readonly beta: number;
}

/** A score of one class against the rest. Where it comes to 0 / 0 it is 0, with a warning. */
interface ClassRatio {
  readonly name: string;
  of(correct: number, actual: number, predicted: number): number;
  /** Why it can be 0 / 0, to be followed by the class. */
  readonly undefinedWhen: string;
}

export const PRECISION: ClassRatio = {
  name: "precision",
  of: (correct, _, predicted) => correct / predicted,
  undefinedWhen: "no row was predicted as",
};

export const RECALL: ClassRatio = {
  name: "recall",
  of: (correct, actual) => correct / actual,
  undefinedWhen: "no row is of",
};

export function fRatio(beta: number): ClassRatio {
  const weight = beta ** 2;
  return {
    name: `f${beta}`,
    of: (correct, actual, predicted) => ((1 + weight) * correct) / (weight * actual + predicted),
    undefinedWhen: "no row is of or was predicted as",
  };
}

const RULES: OptionRules<AverageOptions> = {
  positive: POSITIVE_RULE,
  average: [rules.oneOf("binary", "macro", "weighted", "micro"), "binary"],
};

/** The ratio for one class. A `code` of -1 is a positive class that was never seen. */
export function classScore(
  ratio: ClassRatio,
  { classes }: ClassOutcome,
  { correct, actual, predicted }: Tally,
  code: number,
  warn: Warn,
): number {
  const value = code < 0 ? Number.NaN : ratio.of(correct[code], actual[code], predicted[code]);
  if (!Number.isNaN(value)) return value;
  const subject = code < 0 ? "the positive class" : `class ${show(classes[code])}`;
  warn(`${ratio.name} is undefined, as ${ratio.undefinedWhen} ${subject}, and counts as 0.`);
  return 0;
}

/** The mean of the scores of some classes, each counting once or by the weight of its rows. */
export function averageOver(
  scores: readonly number[],
  supports: readonly number[],
  average: "macro" | "weighted",
): number {
  if (average === "macro") return sum(scores) / scores.length;
  return sum(scores.map((score, index) => score * supports[index])) / sum(supports);
}

function ratioMetric(ratio: ClassRatio, { positive, average }: Required<AverageOptions>): Metric {
  const { name } = ratio;
  if (positive !== null && average !== "binary") {
    throw new SepalError(
      "invalid-option",
      `${name}: the ${average} average covers every class, so leave out positive or average.`,
    );
  }
  return labelMetric({ name, positive }, (outcome, warn) => {
    const tally = tallyOf(outcome);
    if (average === "binary") {
      const code = positiveCode(name, outcome, positive, ", or use { average: 'macro' }");
      return classScore(ratio, outcome, tally, code, warn);
    }
    const { correct, actual, predicted } = tally;
    if (average === "micro") return ratio.of(sum(correct), sum(actual), sum(predicted));
    const codes = seenClasses(tally);
    const scores = codes.map((code) => classScore(ratio, outcome, tally, code, warn));
    return averageOver(
      scores,
      codes.map((code) => actual[code]),
      average,
    );
  });
}

/** Of the rows predicted positive, the share that are. */
export function precision(options?: AverageOptions): Metric {
  return ratioMetric(PRECISION, resolveOptions("precision", RULES, options));
}

/** Of the positive rows, the share that are predicted so. */
export function recall(options?: AverageOptions): Metric {
  return ratioMetric(RECALL, resolveOptions("recall", RULES, options));
}

/** The harmonic mean of precision and recall. */
export function f1(options?: AverageOptions): Metric {
  return ratioMetric(fRatio(1), resolveOptions("f1", RULES, options));
}

/** The harmonic mean of precision and recall, with recall mattering `beta` times as much. */
export function fBeta(options: FBetaOptions): Metric {
  const known: OptionRules<FBetaOptions> = { beta: [rules.positive()], ...RULES };
  const resolved = resolveOptions("fBeta", known, options);
  return ratioMetric(fRatio(resolved.beta), resolved);
}
