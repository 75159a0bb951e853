import { SepalError, show } from "@sepal/linalg";
import { rules } from "@sepal/linalg/options";
import { defineEstimator, Estimator, train } from "../contract/estimator.js";
import { usesOf } from "../contract/input-schema.js";
import { estimatorRule, modelRule } from "../contract/nested-rules.js";
import type { Predictor } from "../contract/predictor.js";
import { ACCEPTS_ALL } from "../data/features.js";
import type { Model } from "../tasks/classification-model.js";
import type { Classifier } from "../tasks/classifier.js";
import type { RegressionModel } from "../tasks/regression-model.js";
import type { Regressor } from "../tasks/regressor.js";
import {
  defineTransformer,
  type FittedTransformer,
  fittedTransformerRule,
  Transformer,
  transformedTraining,
  transformerRule,
} from "../transform/transformer.js";
import { applySteps, fitSteps, prepareFor } from "./steps.js";

type FittedSteps<Steps> = {
  readonly [Index in keyof Steps]: Steps[Index] extends Transformer<infer Details>
    ? FittedTransformer & Details
    : never;
};

export interface ChainDetails<Steps = readonly Transformer[]> {
  /** The fitted transformers, in order. */
  readonly steps: FittedSteps<Steps>;
}

export interface PipelineDetails<Steps = readonly Transformer[], Details = unknown, Final = Model>
  extends ChainDetails<Steps> {
  /** The fitted estimator at the end. */
  readonly final: Final & Details;
}

type State = PipelineDetails<readonly Transformer[], unknown, Predictor>;

/** Which columns the first step uses, given which of the last step's outputs are needed. */
function usedBySteps(
  steps: readonly FittedTransformer[],
  isNeeded: (output: number) => boolean,
): (col: number) => boolean {
  return steps.reduceRight((isNeededNext, step) => {
    const isUsed = usesOf(step, isNeededNext);
    return (col) => isUsed[col];
  }, isNeeded);
}

/** Transformers, one after another. */
export const chain = defineTransformer<
  { steps: readonly Transformer[] },
  ChainDetails,
  ChainDetails
>({
  kind: "chain",
  options: { steps: [rules.listOf(transformerRule(), 1)] },
  accepts: ACCEPTS_ALL,
  *fit(data, options, warn) {
    return { steps: yield* fitSteps(options.steps, data, warn) };
  },
  transform: ({ state }, features) => applySteps(state.steps, features),
  uses({ state, columns }, isNeeded) {
    return [...columns.keys()].map(usedBySteps(state.steps, isNeeded));
  },
  *transformTraining({ state }, data) {
    let { features } = data;
    for (const step of state.steps)
      features = yield* transformedTraining(step, { ...data, features });
    return features;
  },
  saved: () => rules.fields({ steps: rules.listOf(fittedTransformerRule(), 1) }),
  details: { steps: ({ state }) => [...state.steps] },
});

/** Transformers, then an estimator. */
export const estimatorPipeline = defineEstimator<
  { steps: readonly Transformer[]; final: Estimator },
  State,
  State
>({
  kind: "pipeline",
  options: { steps: [rules.listOf(transformerRule())], final: [estimatorRule()] },
  taskOf: ({ final }) => final.task,
  accepts: ACCEPTS_ALL,
  *fit(data, options, warn) {
    const { steps, prepared } = yield* prepareFor(options.final, options.steps, data);
    for (const step of steps) step.warnings.forEach(warn);
    const final = yield* train(options.final, prepared);
    final.warnings.forEach(warn);
    return { steps, final };
  },
  uses({ state, columns }) {
    const isUsed = usesOf(state.final);
    return [...columns.keys()].map(usedBySteps(state.steps, (col) => isUsed[col]));
  },
  inner: ({ state }) => state.final,
  prepare: ({ state }, features) => applySteps(state.steps, features),
  saved: (model) =>
    rules.fields({ steps: rules.listOf(fittedTransformerRule()), final: modelRule(model) }),
  details: { steps: ({ state }) => [...state.steps], final: ({ state }) => state.final },
});

/**
 * Steps that are fitted and applied in order, so that each learns from the training rows only. It
 * is a classifier or a regressor if the last step is one, and otherwise a transformer.
 */
export function pipeline<Steps extends readonly Transformer[], Details>(
  ...steps: [...Steps, Classifier<Details>]
): Classifier<PipelineDetails<Steps, Details>>;
export function pipeline<Steps extends readonly Transformer[], Details>(
  ...steps: [...Steps, Regressor<Details>]
): Regressor<PipelineDetails<Steps, Details, RegressionModel>>;
export function pipeline<Steps extends readonly Transformer[], Details>(
  ...steps: [...Steps, Estimator<Details>]
): Estimator<PipelineDetails<Steps, Details, Predictor>>;
export function pipeline<Steps extends readonly Transformer[]>(
  ...steps: Steps
): Transformer<ChainDetails<Steps>>;
export function pipeline(...steps: readonly unknown[]): Estimator | Transformer {
  const final = steps.at(-1);
  const transformers = final instanceof Estimator ? steps.slice(0, -1) : steps;
  const wrong = transformers.findIndex((step) => !(step instanceof Transformer));
  if (wrong >= 0) {
    const step = steps[wrong];
    throw new SepalError(
      "invalid-option",
      `Step ${wrong + 1} of the pipeline is ${step instanceof Estimator ? step.kind : show(step)}. Steps are transformers such as standardScaler(), and only the last may be a classifier, a regressor or a search.`,
    );
  }
  const options = { steps: transformers as Transformer[] };
  return final instanceof Estimator ? estimatorPipeline({ ...options, final }) : chain(options);
}
