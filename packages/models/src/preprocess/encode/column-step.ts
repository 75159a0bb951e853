// A transformer that encodes some columns and leaves the others as they are.
import { SepalError } from "@sepal/linalg";
import { type OptionRules, type Rule, rules } from "@sepal/linalg/options";
import { describeColumn, type Features, findFeatures } from "../../data/features.js";
import type { Routine } from "../../runtime/job.js";
import { resultOf } from "../../runtime/routine.js";
import type { TransformerDefinition } from "../../transform/transformer.js";
import {
  type CrossFitOptions,
  crossFitAll,
  DEFAULT_FOLDS,
  type Encoding,
  type Encodings,
  encodeAll,
  encodingsRule,
  usedByEncodings,
} from "./encodings.js";

/** Columns by name or index. Null leaves the choice to the step. */
export type Selection = readonly (string | number)[] | null;

export function selectionRule(): Rule<Selection> {
  return rules.orNull(rules.listOf(rules.either(rules.text(), rules.integer(0))));
}

export function crossFitRules(): OptionRules<CrossFitOptions> {
  return { cv: [rules.integer(2), DEFAULT_FOLDS], seed: [rules.seed(), 0] };
}

/** The selected columns, which must be of a kind, or else all that are. */
export function selectOfKind(
  step: string,
  features: Features,
  select: Selection,
  kind: "string" | "date",
): number[] {
  const isOfKind = (col: number): boolean => features.columns[col].kind === kind;
  if (!select) return [...features.columns.keys()].filter(isOfKind);
  const selected = findFeatures(features, select);
  const wrong = selected.find((col) => !isOfKind(col));
  if (wrong === undefined) return selected;
  throw new SepalError(
    "invalid-input",
    `${step} needs ${kind}s, but ${describeColumn(features, wrong)} holds ${features.columns[wrong].kind}s. Convert it, or leave it out of select.`,
    { option: "select", columns: [features.columns[wrong].name] },
  );
}

/** The encodings of all columns, in their order. */
export function* encodeSelected(
  { columns }: Features,
  selected: readonly number[],
  fit: (col: number) => Encodings | Routine<Encodings>,
): Routine<Encodings> {
  const isSelected = new Set(selected);
  const encodings: Encoding[] = [];
  for (const col of columns.keys()) {
    if (isSelected.has(col)) encodings.push(...(yield* resultOf(fit(col))));
    else encodings.push({ encoder: "unchanged", col, learned: { categories: [] } });
    yield;
  }
  return encodings;
}

/** All of a definition that follows from its state's being encodings. */
export function columnStep<Options extends object>(
  kind: string,
): Omit<TransformerDefinition<Options, Encodings>, "options" | "fit" | "details"> {
  const subject = `The output of ${kind}`;
  return {
    kind,
    accepts: { gaps: true, text: true, weights: true },
    transform: ({ state }, features) => encodeAll(features, state, subject),
    transformTraining: ({ state, options }, data) => crossFitAll(data, state, options, subject),
    uses: usedByEncodings,
    saved: ({ columns }) => encodingsRule(columns.length),
  };
}
