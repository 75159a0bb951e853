import type { PipelineDetails } from "../../compose/pipeline.js";
import type { ThresholdedOptions } from "../../compose/thresholded.js";
import { usesOf } from "../../contract/input-schema.js";
import type { WrapperState } from "../../contract/wrapper.js";
import { type BlendedOptions, type BlendedState, weighted } from "../../stacked/blended.js";
import type { CalibratedOptions } from "../../stacked/calibrated.js";
import { type ConformalOptions, scoreAt, withPrediction } from "../../stacked/conformal.js";
import { placesAmong } from "../../tasks/attribution.js";
import type { Model } from "../../tasks/classification-model.js";
import { runtime } from "../calls.js";
import type { Explain, Outputs } from "../runtime/index.js";
import {
  behind,
  blankRows,
  type CompiledModel,
  type Context,
  type Fit,
  type Flow,
  inSequence,
  type ModelCompiler,
} from "./compiler.js";
import { inTurn } from "./steps.js";

function pipeline({ state }: Fit<PipelineDetails>, input: Flow, context: Context): CompiledModel {
  const { stages, output } = inTurn(state.steps, input, context);
  return behind(stages, context.model(state.final, output));
}

function thresholded(
  { state, options }: Fit<WrapperState & { positive: number }, ThresholdedOptions>,
  input: Flow,
  context: Context,
): CompiledModel {
  return {
    ...context.model(state.estimator, input),
    decide: runtime.atThreshold(state.positive, options.threshold),
  };
}

function calibrated(
  { state, options }: Fit<WrapperState, CalibratedOptions>,
  input: Flow,
  context: Context,
): CompiledModel {
  const inner = context.model(state.estimator, input);
  const calibrate = runtime.calibrated(options.map);
  return {
    stages: [...inner.stages, calibrate],
    explained() {
      const own = inner.explained?.();
      return own && { ...own, explain: runtime.throughStage(own.explain, calibrate) };
    },
  };
}

function conformal(
  { state, options: { errors } }: Fit<WrapperState, ConformalOptions>,
  input: Flow,
  context: Context,
): CompiledModel {
  if (!context.level) return context.model(state.estimator, input);
  const { spread, leastSpread, isNonNegative } = errors;
  const { columns } = withPrediction(blankRows(input, 0), []);
  const stages = spread
    ? context.model(spread, { ...input, columns }).stages
    : [runtime.constant([0])];
  const score = scoreAt(errors, context.level);
  return {
    ...context.model(state.estimator, input),
    intervalOf: runtime.intervals(score, { leastSpread, isNonNegative }, inSequence(stages)),
  };
}

function blended(
  fit: Fit<BlendedState, BlendedOptions>,
  input: Flow,
  context: Context,
): CompiledModel {
  const { classes, state } = fit;
  const width = classes?.length ?? 1;
  const members = weighted(fit).map(({ model, weight }) => {
    const { stages, explained } = context.model(model, input);
    // A fold's model may have seen only some of the classes.
    const seen = (model as Partial<Model>).classes;
    const align =
      seen && seen.length < width
        ? [runtime.aligned(classes.map((label) => seen.indexOf(label)))]
        : [];
    return { model, weight, explained, align, outputs: inSequence([...stages, ...align]) };
  });
  const shareOf = ({
    model,
    weight,
    explained,
    align,
    outputs,
  }: (typeof members)[number]): [number, Explain, Int32Array] => {
    const own = explained?.();
    const places = own && placesAmong(input.columns, own.columns);
    if (own && places)
      return [
        weight,
        runtime.throughStage(own.explain, inSequence(align)),
        Int32Array.from(places),
      ];
    const typical = usesOf(model).map((isUsed, col) =>
      isUsed ? (state.reference[col] ?? Number.NaN) : null,
    );
    return [weight, runtime.againstTypical(typical, outputs), Int32Array.from(typical.keys())];
  };
  const terms = members.map(({ weight, outputs }): [number, Outputs] => [weight, outputs]);
  return {
    stages: [runtime.weightedSum(width, ...terms)],
    explained: () => ({
      explain: runtime.blendedContributions(width, ...members.map(shareOf)),
      columns: input.columns,
    }),
  };
}

export const COMPOSITES: Readonly<Record<string, ModelCompiler>> = {
  blended,
  calibrated,
  conformal,
  pipeline,
  thresholded,
};
