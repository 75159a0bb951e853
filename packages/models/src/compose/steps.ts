// Fitting transformers one after another, inside another estimator.
import { isPlainObject } from "@sepal/linalg/options";
import type { Warn } from "../contract/definition.js";
import { acceptedBy, Spec } from "../contract/fitted.js";
import type { Accepts, Features } from "../data/features.js";
import type { TrainingSet } from "../data/training-set.js";
import type { Routine } from "../runtime/job.js";
import { within } from "../runtime/routine.js";
import {
  type FittedTransformer,
  type Transformer,
  type TransformerSet,
  trainTransformer,
  transformed,
  transformedTraining,
} from "../transform/transformer.js";

/** A step's output that is larger than this is let go once the next step has used it. */
const KEPT_CELLS = 2 ** 20;

interface Stage {
  readonly step: FittedTransformer;
  readonly consumer: Accepts;
  output?: TrainingSet;
}

/** The steps last fitted on each training set. Candidates on one fold often begin with the same. */
const lastStages = new WeakMap<TrainingSet, Stage[]>();

export function applySteps(steps: readonly FittedTransformer[], features: Features): Features {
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

/** Fits steps in order, without making the output of the last. */
export function* fitSteps(
  specs: readonly Transformer[],
  data: TransformerSet,
  warn: Warn,
): Routine<FittedTransformer[]> {
  const steps: FittedTransformer[] = [];
  let { features } = data;
  for (const [index, spec] of specs.entries()) {
    const later = specs.slice(index + 1);
    const consumer = data.consumer && acceptedBy(later, data.consumer);
    const input = { ...data, features, consumer };
    steps.push(yield* fitStep(spec, input, warn));
    if (later.length > 0) features = yield* transformedTraining(steps[index], input);
    yield;
  }
  return steps;
}

/** Whether two specs, or two of their options, are alike. A search builds each candidate's anew. */
function areAlike(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (a instanceof Spec && b instanceof Spec)
    return a.definition === b.definition && areAlike(a.options, b.options);
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, index) => areAlike(item, b[index]));
  if (!isPlainObject(a) || !isPlainObject(b)) return false;
  const names = Object.keys(a);
  return areAlike(names, Object.keys(b)) && names.every((name) => areAlike(a[name], b[name]));
}

/** The first of some stages that can stand for these steps, up to one that still has its output. */
function reusable(
  stages: readonly Stage[],
  specs: readonly Transformer[],
  consumers: readonly Accepts[],
): Stage[] {
  let count = 0;
  for (let index = 0; index < Math.min(stages.length, specs.length); index++) {
    const { step, consumer, output } = stages[index];
    const { gaps, text } = consumers[index];
    if (consumer.gaps !== gaps || consumer.text !== text || !areAlike(step.spec, specs[index]))
      break;
    if (output) count = index + 1;
  }
  return stages.slice(0, count);
}

/** Fits the steps before an estimator, and gives what it is to learn from. */
export function* prepareFor(
  final: Spec,
  specs: readonly Transformer[],
  data: TrainingSet,
): Routine<{ steps: FittedTransformer[]; prepared: TrainingSet }> {
  const consumers = [acceptedBy([final])];
  for (let index = specs.length - 1; index > 0; index--)
    consumers.unshift(acceptedBy([specs[index]], consumers[0]));
  const stages = reusable(lastStages.get(data) ?? [], specs, consumers);
  lastStages.set(data, stages);
  let prepared = stages.at(-1)?.output ?? data;
  while (stages.length < specs.length) {
    const consumer = consumers[stages.length];
    const input = { ...prepared, consumer };
    const step = yield* fitStep(specs[stages.length], input, () => {});
    const features = yield* transformedTraining(step, input);
    const { validation } = prepared;
    if (stages.length > 0 && prepared.features.data.length > KEPT_CELLS)
      stages[stages.length - 1].output = undefined;
    prepared = {
      ...prepared,
      features,
      validation: validation && { ...validation, features: transformed(step, validation.features) },
    };
    stages.push({ step, consumer, output: prepared });
    yield;
  }
  return { steps: stages.map(({ step }) => step), prepared };
}
