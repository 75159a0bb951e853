// What all curves take.
import { SepalError } from "@sepal/linalg";
import { checkOptionNames, type OptionRules, resolveOptions } from "@sepal/linalg/options";
import type { Label } from "@sepal/models";
import {
  type ClassOutcome,
  outcomeOfScores,
  positiveCode,
  type ScoreOptions,
  type Scores,
} from "./class-outcome.js";
import { POSITIVE_RULE, type PositiveOption } from "./metric.js";

export interface CurveOptions extends PositiveOption, ScoreOptions {}

/** Checks a curve's arguments. `known` has the rules of its own options. */
export function readCurveInput<Own extends object>(
  owner: string,
  known: OptionRules<Own>,
  yTrue: ArrayLike<Label>,
  scores: Scores,
  options: CurveOptions & Own,
): { outcome: ClassOutcome; code: number; own: Required<Own> } {
  checkOptionNames(owner, options, ["positive", "sampleWeight", "classes", ...Object.keys(known)]);
  const { sampleWeight, classes, positive: named, ...own } = options;
  const { positive } = resolveOptions<PositiveOption>(
    owner,
    { positive: POSITIVE_RULE },
    { positive: named },
  );
  const outcome = outcomeOfScores(owner, positive, yTrue, scores, { sampleWeight, classes });
  const code = positiveCode(owner, outcome, positive);
  if (code < 0) refuseCurve(owner, "the positive class");
  return { outcome, code, own: resolveOptions(owner, known, own as Own) };
}

export function refuseCurve(owner: string, lacking: string): never {
  throw new SepalError("invalid-input", `${owner} is undefined, as no row is of ${lacking}.`);
}
