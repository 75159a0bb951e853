// The estimate with every choice made inside the splits.
import { type CrossValidation, gridSearch, precisionRecallCurve, type Search } from "@sepal/eval";
import { baseline } from "@sepal/models";
import type { Context, Sample } from "../input/input.js";
import type { Control, Honest } from "../report.js";
import { countsOf, differenceOf, estimateOf, LEVEL, pooled, score } from "./scoring.js";

const CURVE_STEPS = 100;

type Chosen = { readonly model: string };

export function searchOf({ protocol, metrics, metric }: Context): Search<Chosen> {
  const options = { cv: protocol.inner, metric: metrics[metric], aggregate: "pooled" } as const;
  return gridSearch(protocol.candidates, options);
}

/** The precision at the highest threshold that reaches each step of recall. */
function curveOf({ input }: Context, { classes, predictions }: CrossValidation): Honest["curve"] {
  const { positive } = input.about;
  const { precision, recall } = precisionRecallCurve(predictions.truth, predictions.probabilities, {
    positive,
    classes,
  });
  const points = new Set<number>();
  for (let step = 1; step <= CURVE_STEPS; step++) {
    points.add(recall.findLastIndex((reached) => reached >= step / CURVE_STEPS));
  }
  return [...points].map((at) => ({ recall: recall[at], precision: precision[at] }));
}

/** `nested` is the search, scored on `sample`. */
export async function summarise(
  context: Context,
  sample: Sample,
  nested: CrossValidation,
  control: Control,
): Promise<Omit<Honest, "laterRows">> {
  const { input, protocol, metric, metrics } = context;
  const { positive } = input.about;
  const everyone = baseline({ strategy: "constant", constant: positive });
  const flagAll = await score(context, everyone, sample);
  const winners = nested.folds.map(
    ({ chosen }) => (chosen?.bestParams as Chosen | undefined)?.model,
  );
  const candidates = Object.keys(protocol.candidates).map((name) => ({
    name,
    timesChosen: winners.filter((winner) => winner === name).length,
  }));
  return {
    // Steadier than one more search on all the rows, whose winner may have won no split at all.
    model: candidates.reduce((a, b) => (b.timesChosen > a.timesChosen ? b : a)).name,
    metric,
    ...(await estimateOf(context, nested)),
    rocAuc: pooled(metrics.rocAuc, nested),
    averagePrecision: pooled(metrics.averagePrecision, nested),
    level: LEVEL,
    rows: sample.y.length,
    positives: sample.y.filter((label) => label === positive).length,
    splits: protocol.outer.nSplits,
    innerSplits: protocol.inner.nSplits,
    isGrouped: sample.groups !== undefined,
    time: sample.time?.column ?? null,
    candidates,
    isInformed: protocol.isInformed,
    baseline: countsOf(context, flagAll),
    gain: await differenceOf(context, nested, flagAll, metric),
    control,
    curve: curveOf(context, nested),
    warnings: nested.warnings,
  };
}
