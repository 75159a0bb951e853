import { SepalError, show } from "@sepal/linalg";
import { resolveOptions, rules } from "@sepal/linalg/options";
import { Fitted, recordOf, Spec } from "../contract/fitted.js";
import { Predictor } from "../contract/predictor.js";
import type { Ranking } from "../tasks/answer/answer.js";
import type { AnswerColumn } from "../tasks/answer/notes.js";
import { knownOf, NO_REASONS } from "../tasks/answer/predict-one.js";
import type { Converters } from "../tasks/answer/read-row.js";
import { placesAmong } from "../tasks/attribution.js";
import type { Model } from "../tasks/classification-model.js";
import { levelRules, type PredictIntervalOptions } from "../tasks/regression-model.js";
import { runtime } from "./calls.js";
import { PREDICT_TYPE, typesOf } from "./declarations.js";
import { additiveStages } from "./kinds/additive.js";
import { type CompiledModel, inSequence } from "./kinds/compiler.js";
import { compileStages } from "./kinds/index.js";
import { link } from "./link.js";

export interface CompileOptions extends PredictIntervalOptions {
  /**
   * The language of the module. JavaScript has the same types, in comments.
   * @default "ts"
   */
  readonly language?: "ts" | "js";
  /**
   * Whether to include the code and data that reasons need.
   * @default false
   */
  readonly reasons?: boolean;
}

const HEADING = "// A model compiled by Sepal.";

function convertersFor(columns: readonly AnswerColumn[]): Converters {
  const hasUnits = columns.some(
    ({ notation, verbatim }) => verbatim || notation?.unit || notation?.largestFraction,
  );
  const converters = {
    number: runtime.valueConverter(
      runtime.numberReader(hasUnits ? runtime.inUnitOf : runtime.inNoUnit),
    ),
    boolean: runtime.valueConverter(runtime.readBoolean),
    date: runtime.valueConverter(runtime.readDate),
    string: runtime.textConverter,
  };
  const used = columns.filter(({ unused }) => !unused);
  return Object.fromEntries(used.map(({ kind = "number" }) => [kind, converters[kind]]));
}

function rankingFor(model: Predictor, { stages, explained }: CompiledModel): Ranking | undefined {
  const own = explained?.();
  const places = own && placesAmong(model.columns, own.columns);
  if (own && places) return runtime.ranked(own.explain, places);
  const { typical } = knownOf(model);
  return (
    typical &&
    runtime.ranked(runtime.againstTypical(typical, inSequence(stages)), [...typical.keys()])
  );
}

function checkIsModel(given: unknown): void {
  if (given instanceof Predictor) return;
  let found = show(given);
  if (given instanceof Spec) found = `${given.kind} before fitting`;
  if (given instanceof Fitted) found = `the transformer ${given.kind}`;
  throw new SepalError(
    "invalid-input",
    `compileModel takes a fitted classifier or regressor, not ${found}.`,
  );
}

/**
 * The source of one module that exports `predict(row)`, which answers as the model's `predictOne`
 * does. It has no imports, no WebAssembly and no `eval`.
 */
export function compileModel(model: Predictor, options?: CompileOptions): string {
  checkIsModel(model);
  const { language, reasons, level } = resolveOptions<CompileOptions>(
    "compileModel",
    { language: [rules.oneOf("ts", "js"), "ts"], reasons: [rules.flag(), false], ...levelRules() },
    options,
  );
  const { columns } = knownOf(model);
  const { named } = recordOf(model);
  const { classes } = model as Partial<Model>;
  const compiled = compileStages(model, level);
  const { stages, decide = runtime.likeliest, intervalOf, needed } = compiled;
  const schema = runtime.shared(columns);
  const checks = [
    ...(columns.some(({ categories }) => categories) ? [runtime.checkCategory] : []),
    ...(columns.some(({ range }) => range) ? [runtime.checkRange] : []),
  ];
  const { statements, expression } = link(
    runtime.answerer(
      schema,
      runtime.rowReader(schema, named, convertersFor(columns)),
      checks,
      // Reasons need the encoders anyway.
      inSequence((!reasons && additiveStages(model, columns)) || stages),
      classes ? runtime.labelDecision(classes, decide) : runtime.valueDecision(intervalOf),
      reasons ? NO_REASONS : "It was compiled without reasons.",
      reasons ? rankingFor(model, compiled) : undefined,
    ),
  );
  const types = Object.entries(
    typesOf({ columns, named, needed, classes, hasInterval: Boolean(intervalOf) }),
  );
  const isTyped = language === "ts";
  return [
    `${HEADING} Do not edit.`,
    // The code was checked as Sepal's source, and then minified. A caller's use of it is still checked.
    "// @ts-nocheck",
    "/* eslint-disable */",
    ...types.map(([name, type]) =>
      isTyped ? `export type ${name} = ${type};` : `/** @typedef {${type}} ${name} */`,
    ),
    statements,
    isTyped
      ? `export const predict: ${PREDICT_TYPE} = ${expression};\n`
      : `/** @type {${PREDICT_TYPE}} */\nexport const predict = ${expression};\n`,
  ].join("\n");
}

/** Whether a text starts as the modules that `compileModel` writes do. */
export function isCompiledModel(text: string): boolean {
  return text.startsWith(HEADING);
}
