import { SepalError, show } from "@sepal/linalg";
import { Classifier, defineClassifier, train } from "../contract/classifier.js";
import type { Warn } from "../contract/definition.js";
import type { Features } from "../contract/features.js";
import { contributionsOf, decisionsOf, probabilitiesOf, warmUp } from "../contract/inference.js";
import type { Model } from "../contract/model.js";
import {
  classifierRule,
  fittedTransformerRule,
  modelRule,
  transformerRule,
} from "../contract/nested-rules.js";
import { type Routine, within } from "../contract/routine.js";
import * as rules from "../contract/rules.js";
import type { TransformerSet } from "../contract/training-set.js";
import {
  defineTransformer,
  type FittedTransformer,
  Transformer,
  trainTransformer,
  transformed,
} from "../contract/transformer.js";

type FittedSteps<Steps> = {
  readonly [Index in keyof Steps]: Steps[Index] extends Transformer<infer Details>
    ? FittedTransformer & Details
    : never;
};

export interface ChainDetails<Steps = readonly Transformer[]> {
  /** The fitted transformers, in order. */
  readonly steps: FittedSteps<Steps>;
}

export interface PipelineDetails<Steps = readonly Transformer[], Details = unknown>
  extends ChainDetails<Steps> {
  /** The fitted classifier at the end. */
  readonly final: Model & Details;
}

const ACCEPTS_ALL = { gaps: true, text: true, weights: true };

function applySteps(steps: readonly FittedTransformer[], features: Features): Features {
  return steps.reduce((current, step) => transformed(step, current), features);
}

/** Fits a transformer inside another estimator, which takes over its warnings. */
export function* fitStep(
  spec: Transformer,
  data: TransformerSet,
  warn: Warn,
): Routine<FittedTransformer> {
  const step = yield* within(0, 0, trainTransformer(spec, data));
  step.warnings.forEach(warn);
  yield;
  return step;
}

function* fitSteps(
  specs: readonly Transformer[],
  data: TransformerSet,
  warn: Warn,
): Routine<{ steps: FittedTransformer[]; features: Features }> {
  const steps: FittedTransformer[] = [];
  let { features } = data;
  for (const spec of specs) {
    const step = yield* fitStep(spec, { ...data, features }, warn);
    steps.push(step);
    features = transformed(step, features);
    yield;
  }
  return { steps, features };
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
    // Nothing needs the last step's output, so it is not made.
    const { steps, features } = yield* fitSteps(options.steps.slice(0, -1), data, warn);
    const last = yield* fitStep(options.steps[steps.length], { ...data, features }, warn);
    return { steps: [...steps, last] };
  },
  transform: ({ state }, features) => applySteps(state.steps, features),
  saved: () => rules.fields({ steps: rules.listOf(fittedTransformerRule(), 1) }),
  details: { steps: ({ state }) => [...state.steps] },
});

/** Transformers, then a classifier. */
export const classifierPipeline = defineClassifier<
  { steps: readonly Transformer[]; final: Classifier },
  PipelineDetails,
  PipelineDetails
>({
  kind: "pipeline",
  options: { steps: [rules.listOf(transformerRule())], final: [classifierRule()] },
  accepts: ACCEPTS_ALL,
  *fit(data, options, warn) {
    const { steps, features } = yield* fitSteps(options.steps, data, warn);
    const final = yield* train(options.final, { ...data, features });
    final.warnings.forEach(warn);
    return { steps, final };
  },
  predictProba: ({ state }, features) =>
    probabilitiesOf(state.final, applySteps(state.steps, features)),
  warmUp: ({ state }) => warmUp(state.final),
  decide: ({ state }, probabilities) => decisionsOf(state.final, probabilities),
  explain: ({ state }, features) => contributionsOf(state.final, applySteps(state.steps, features)),
  saved: ({ classes }) =>
    rules.fields({ steps: rules.listOf(fittedTransformerRule()), final: modelRule(classes) }),
  details: { steps: ({ state }) => [...state.steps], final: ({ state }) => state.final },
});

/**
 * Steps that are fitted and applied in order, so that each learns from the training rows only. It
 * is a classifier if the last step is one, and otherwise a transformer.
 */
export function pipeline<Steps extends readonly Transformer[], Details>(
  ...steps: [...Steps, Classifier<Details>]
): Classifier<PipelineDetails<Steps, Details>>;
export function pipeline<Steps extends readonly Transformer[]>(
  ...steps: Steps
): Transformer<ChainDetails<Steps>>;
export function pipeline(...steps: readonly unknown[]): Classifier | Transformer {
  const final = steps.at(-1);
  const transformers = final instanceof Classifier ? steps.slice(0, -1) : steps;
  const wrong = transformers.findIndex((step) => !(step instanceof Transformer));
  if (wrong >= 0) {
    const step = steps[wrong];
    throw new SepalError(
      "invalid-option",
      `Step ${wrong + 1} of the pipeline is ${step instanceof Classifier ? step.kind : show(step)}. Steps are transformers such as standardScaler(), and the last may be a classifier. A search goes around a pipeline, not inside it.`,
    );
  }
  const options = { steps: transformers as Transformer[] };
  return final instanceof Classifier ? classifierPipeline({ ...options, final }) : chain(options);
}
