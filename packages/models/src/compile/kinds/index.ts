// Finds the compiler of each part of a model, and adds what the contract does for every kind.
import { SepalError, show } from "@sepal/linalg";
import type { AnyModel } from "../../contract/estimator-definition.js";
import { type Fitted, modelsIn, recordOf } from "../../contract/fitted.js";
import { innerOf } from "../../contract/inference.js";
import { BUILT_IN } from "../../persist/built-in.js";
import { originOf } from "../../tasks/attribution.js";
import { type FittedTransformer, transformed } from "../../transform/transformer.js";
import { runtime } from "../calls.js";
import type { AnyStage } from "../runtime/index.js";
import { behind, blankRows, type CompiledModel, type Context, type Flow } from "./compiler.js";
import { COMPOSITES } from "./composites.js";
import { DENSE_MODELS } from "./dense.js";
import { SIMPLE_MODELS } from "./simple.js";
import { STEPS } from "./steps.js";
import { TREE_MODELS } from "./trees.js";

const MODELS = { ...SIMPLE_MODELS, ...DENSE_MODELS, ...TREE_MODELS, ...COMPOSITES };

function compilerOf<Compiler>(
  { kind, spec }: Fitted,
  compilers: Readonly<Record<string, Compiler>>,
): Compiler {
  if (BUILT_IN.some(({ definition }) => definition === spec.definition)) return compilers[kind];
  throw new SepalError(
    "unsupported",
    `The model uses ${show(kind)}, which is not built in. Only built-in kinds compile, since the source of your own is not at hand. Ship it with saveModel, loadModel and predictOne.`,
  );
}

function isDirect(model: AnyModel): boolean {
  if (model.kind === "pipeline" || model.kind === "thresholded")
    return isDirect(innerOf(model) as AnyModel);
  return modelsIn(recordOf(model).state).length === 0;
}

/** Whether a step hands a missing value on. */
function passesMissing(step: FittedTransformer, input: Flow): boolean {
  try {
    return transformed(step, blankRows(input, 1)).data.some(Number.isNaN);
  } catch (error) {
    if (error instanceof SepalError && error.code === "invalid-input") return false;
    throw error;
  }
}

/** A model's stages, and the input columns in which it refuses a missing value. */
export function compileStages(
  model: AnyModel,
  level: number | undefined,
  withReasons: boolean,
): CompiledModel & { readonly needed: ReadonlySet<string> } {
  const needed = new Set<string>();
  const entryOf = (fitted: Fitted, input: Flow): [stages: AnyStage[], inside: Flow] => {
    const stages: AnyStage[] =
      recordOf(fitted).version1Text === "lowerCase" ? [runtime.lowerCased] : [];
    if (!input.mayHaveMissing || fitted.spec.definition.accepts?.gaps) return [stages, input];
    const origins = input.columns.map(originOf);
    for (const origin of origins) needed.add(origin);
    return [[...stages, runtime.complete(origins)], { ...input, mayHaveMissing: false }];
  };
  const context: Context = {
    level,
    // Rounding would break ties between reasons, and make reasons of effects that are 0.
    mayRound: !withReasons && isDirect(model),
    step(step, input) {
      const [entry, inside] = entryOf(step, input);
      const own = compilerOf(step, STEPS)(recordOf(step) as never, inside, context);
      if (!Array.isArray(own)) return { ...own, stages: [...entry, ...own.stages] };
      const { columns } = transformed(step, blankRows(inside, 0));
      const mayHaveMissing = inside.mayHaveMissing && passesMissing(step, inside);
      return { stages: [...entry, ...own], output: { columns, mayHaveMissing } };
    },
    model(fitted, input) {
      const [entry, inside] = entryOf(fitted, input);
      return behind(entry, compilerOf(fitted, MODELS)(recordOf(fitted) as never, inside, context));
    },
  };
  return { ...context.model(model, { columns: model.columns, mayHaveMissing: true }), needed };
}
