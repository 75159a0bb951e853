import { SepalError, show } from "@sepal/linalg";
import { rules } from "@sepal/linalg/options";
import type { Warn } from "../contract/definition.js";
import { defineEstimator, Estimator, train } from "../contract/estimator.js";
import { acceptedBy } from "../contract/fitted.js";
import { usesOf } from "../contract/input-schema.js";
import { estimatorRule, modelRule } from "../contract/nested-rules.js";
import type { Predictor } from "../contract/predictor.js";
import { ACCEPTS_ALL, type Accepts, type Features } from "../data/features.js";
import type { TrainingSet } from "../data/training-set.js";
import type { Routine } from "../runtime/job.js";
import { within } from "../runtime/routine.js";
import type { Model } from "../tasks/classification-model.js";
import type { Classifier } from "../tasks/classifier.js";
import type { RegressionModel } from "../tasks/regression-model.js";
import type { Regressor } from "../tasks/regressor.js";
import {
  defineTransformer,
  type FittedTransformer,
  fittedTransformerRule,
  Transformer,
  type TransformerSet,
  trainTransformer,
  transformed,
  transformedTraining,
  transformerRule,
} from "../transform/transformer.js";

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

function applySteps(steps: readonly FittedTransformer[], features: Features): Features {
  return steps.reduce((current, step) => transformed(step, current), features);
}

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

/** Fits steps in order. The output of the last is made only if `needsOutput` says so. */
function* fitSteps(
  specs: readonly Transformer[],
  data: TransformerSet,
  warn: Warn,
  needsOutput: boolean,
): Routine<{ steps: FittedTransformer[]; features: Features }> {
  const steps: FittedTransformer[] = [];
  let { features } = data;
  for (const [index, spec] of specs.entries()) {
    const later = specs.slice(index + 1);
    const input = {
      ...data,
      features,
      consumer: data.consumer && acceptedBy(later, data.consumer),
    };
    steps.push(yield* fitStep(spec, input, warn));
    if (needsOutput || later.length > 0) features = yield* transformedTraining(steps[index], input);
    yield;
  }
  return { steps, features };
}

interface Preparation {
  readonly specs: readonly Transformer[];
  readonly consumer: Accepts;
  readonly steps: FittedTransformer[];
  readonly prepared: TrainingSet;
}

/** The last preparation of each training set. Candidates on one fold often share their steps. */
const lastPreparations = new WeakMap<TrainingSet, Preparation>();

function* prepareOnce(
  specs: readonly Transformer[],
  data: TrainingSet,
  consumer: Accepts,
): Routine<Preparation> {
  const last = lastPreparations.get(data);
  const isSame =
    last?.specs.length === specs.length &&
    last.specs.every((spec, index) => spec === specs[index]) &&
    last.consumer.gaps === consumer.gaps &&
    last.consumer.text === consumer.text;
  if (isSame) return last;
  lastPreparations.delete(data);
  const { steps, features } = yield* fitSteps(specs, { ...data, consumer }, () => {}, true);
  const validation = data.validation && {
    ...data.validation,
    features: applySteps(steps, data.validation.features),
  };
  const preparation = { specs, consumer, steps, prepared: { ...data, features, validation } };
  lastPreparations.set(data, preparation);
  return preparation;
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
    return { steps: (yield* fitSteps(options.steps, data, warn, false)).steps };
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
    const { steps, prepared } = yield* prepareOnce(
      options.steps,
      data,
      acceptedBy([options.final]),
    );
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
