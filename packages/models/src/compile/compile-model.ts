import { SepalError, show } from "@sepal/linalg";
import { resolveOptions, rules } from "@sepal/linalg/options";
import { Fitted, recordOf, Spec } from "../contract/fitted.js";
import { Predictor } from "../contract/predictor.js";
import type { Ranking } from "../tasks/answer/answer.js";
import { knownOf, NO_REASONS } from "../tasks/answer/predict-one.js";
import { keyRemedy } from "../tasks/answer/read-row.js";
import { placesAmong } from "../tasks/attribution.js";
import type { Model } from "../tasks/classification-model.js";
import { atLevel, levelRules, type PredictIntervalOptions } from "../tasks/regression-model.js";
import { runtime } from "./calls.js";
import { LIB_REFERENCE, PREDICT_TYPE, typesOf } from "./declarations.js";
import { additiveStages } from "./kinds/additive.js";
import { type CompiledModel, inSequence } from "./kinds/compiler.js";
import { compileStages } from "./kinds/index.js";
import { link } from "./link.js";
import { traitsOf } from "./traits.js";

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

function rankingFor(model: Predictor, { stages, explained }: CompiledModel): Ranking | undefined {
  const { columns, typical } = knownOf(model);
  const schema = runtime.shared(columns);
  const own = explained?.();
  const places = own && placesAmong(model.columns, own.columns);
  if (own && places) return runtime.ranked(schema, own.explain, places);
  return (
    typical &&
    runtime.ranked(schema, runtime.againstTypical(typical, inSequence(stages)), [...typical.keys()])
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
  const compiled = atLevel(level, options?.level === undefined, (tried) =>
    compileStages(model, tried, reasons),
  );
  const { stages, decide = runtime.likeliest, intervalOf, needed } = compiled;
  const schema = runtime.shared(columns);
  const isTyped = language === "ts";
  const { statements, expression } = link(
    runtime.answerer(
      schema,
      runtime.rowReader(schema, keyRemedy(named)),
      // Reasons need the encoders anyway.
      inSequence((!reasons && additiveStages(model, columns)) || stages),
      classes ? runtime.labelDecision(classes, decide) : runtime.valueDecision(intervalOf),
      reasons ? NO_REASONS : "It was compiled without reasons.",
      reasons ? rankingFor(model, compiled) : undefined,
    ),
    traitsOf(columns),
    isTyped,
  );
  const types = Object.entries(
    typesOf({ columns, named, needed, classes, hasInterval: Boolean(intervalOf) }),
  );
  return [
    `${HEADING} Do not edit.`,
    // JavaScript has no room for the code's annotations. A caller's use of it is still checked.
    isTyped ? LIB_REFERENCE : "// @ts-nocheck",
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
