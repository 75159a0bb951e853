// The state that `autoPrepare` and its parts share: a list of encodings, in the order of the output.
import { type Rule, rules } from "@sepal/linalg/options";
import type { Learned } from "../../contract/definition.js";
import type { Features } from "../../data/features.js";
import type { TrainingSet } from "../../data/training-set.js";
import type { Routine } from "../../runtime/job.js";
import { remember } from "../../runtime/remember.js";
import type { TransformerSet } from "../../transform/transformer.js";
import { assemble, type Part } from "../assemble.js";
import { foldsOf } from "./cross-fit.js";
import { datePart } from "./date-part.js";
import type { Encoder } from "./encoder.js";
import { targetMeans } from "./target-means.js";
import { textScore, textTerms } from "./text.js";
import { categoryIndicators, missingIndicator, placeholder, scaled, unchanged } from "./values.js";

const ENCODERS = {
  unchanged,
  placeholder,
  scaled,
  missingIndicator,
  categoryIndicators,
  targetMeans,
  datePart,
  textTerms,
  textScore,
};

type Encoders = typeof ENCODERS;

/** An encoder by name, the input column that it reads, and what it learnt. */
export type Encoding = {
  [Name in keyof Encoders]: {
    readonly encoder: Name;
    readonly col: number;
    readonly learned: Parameters<Encoders[Name]["encode"]>[2];
  };
}[keyof Encoders];

export type Encodings = readonly Encoding[];

export interface CrossFitOptions {
  /**
   * The number of folds. In a pipeline, a training row's output is learnt from the other folds.
   * @default 5
   */
  readonly cv?: number;
  /**
   * Decides the folds.
   * @default 0
   */
  readonly seed?: number;
}

export const DEFAULT_FOLDS = 5;

export interface OriginDetails {
  /** For each output column, the name of the input column that it was made from. */
  readonly origins: string[];
}

function encoderOf({ encoder }: Encoding): Encoder<unknown> {
  return ENCODERS[encoder];
}

function encodeOne(features: Features, encoding: Encoding): Part {
  return encoderOf(encoding).encode(features, encoding.col, encoding.learned);
}

function changesNothing({ mayHaveMissing }: Features, { encoder, learned }: Encoding): boolean {
  if (encoder !== "scaled") return encoder === "unchanged";
  return (!mayHaveMissing || learned.fill === null) && learned.centre === 0 && learned.scale === 1;
}

/** `subject` is what a refusal names. */
export function encodeAll(features: Features, encodings: Encodings, subject: string): Features {
  const isIdentity =
    encodings.length === features.cols &&
    encodings.every((encoding, col) => encoding.col === col && changesNothing(features, encoding));
  if (isIdentity) return features;
  const parts = encodings.map((encoding) => encodeOne(features, encoding));
  return assemble(features, parts, subject, encodings);
}

/** `encodeAll` for the training rows, none of whose outputs may hold its own target. */
export function* crossFitAll(
  data: TransformerSet,
  encodings: Encodings,
  { cv = DEFAULT_FOLDS, seed = 0 }: CrossFitOptions,
  subject: string,
): Routine<Features> {
  if (!encodings.some((encoding) => encoderOf(encoding).crossFit)) {
    return encodeAll(data.features, encodings, subject);
  }
  // Only a fit that had a target gives encodings that need one.
  const training = data as TrainingSet;
  const { features, task, weights, groups } = training;
  const inputs = [foldsOf, task.targetsOf(training), weights, groups, cv, seed];
  const folds = yield* remember(features, inputs, () => foldsOf(training, cv, seed));
  const parts: Part[] = [];
  for (const encoding of encodings) {
    const fitting = encoderOf(encoding).crossFit?.(training, encoding.col, encoding.learned, folds);
    parts.push(fitting ? yield* fitting : encodeOne(features, encoding));
  }
  return assemble(features, parts, subject);
}

type Encoded = Learned<unknown, Encodings>;

/** For each output column, its encoding. */
function sourcesOf({ state, columns, named }: Encoded): Encodings {
  const data = new Float64Array(0);
  const empty = { rows: 0, cols: columns.length, data, columns, named, mayHaveMissing: false };
  return state.flatMap((encoding) => encodeOne(empty, encoding).columns.map(() => encoding));
}

export function originsOf(model: Encoded): string[] {
  return sourcesOf(model).map(({ col }) => model.columns[col].name);
}

export function usedByEncodings(model: Encoded, isNeeded: (output: number) => boolean): boolean[] {
  const isUsed = model.columns.map(() => false);
  for (const [output, { encoder, col }] of sourcesOf(model).entries()) {
    isUsed[col] ||= encoder !== "placeholder" && isNeeded(output);
  }
  return isUsed;
}

export function encodingsRule(columnCount: number): Rule<Encodings> {
  const forms = Object.entries(ENCODERS).map(([name, encoder]) =>
    rules.fields({
      encoder: rules.oneOf(name),
      col: rules.integer(0, columnCount - 1),
      learned: encoder.saved() as Rule<unknown>,
    }),
  );
  return rules.listOf(
    rules.rule<Encoding>("an encoder's name, a column and what it learnt", (encoding) =>
      forms.some((form) => !rules.violation(form, encoding)),
    ),
  );
}
