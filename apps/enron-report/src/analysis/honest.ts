// The estimate with every choice made inside the splits, and the two checks on it.
import { gridSearch, permutationTest, precisionRecallCurve, type Search } from "@sepal/eval";
import { Random } from "@sepal/linalg";
import { baseline } from "@sepal/models";
import type { Control, Honest } from "../report.js";
import { type Context, type Progress, type Sample, sampleOf } from "./context.js";
import { differenceOf, estimateOf, LEVEL, type Scored, score, tallyOf } from "./scoring.js";

const CURVE_STEPS = 100;

type Chosen = { readonly model: string };

export function searchOf({ protocol, metrics, metric }: Context): Search<Chosen> {
  const options = { cv: protocol.inner, metric: metrics[metric], aggregate: "pooled" } as const;
  return gridSearch(protocol.candidates, options);
}

/** At most `maxRows` rows, as evenly from the two classes as they allow, which ROC AUC is blind to. */
function controlRows({ study, protocol, seed }: Context, { rows }: Sample): readonly number[] {
  const { maxRows } = protocol.control;
  if (rows.length <= maxRows) return rows;
  const shuffled = new Random(seed).shuffle([...rows]);
  const [rare, common] = [study.about.positive, study.about.negative]
    .map((label) => shuffled.filter((row) => study.labels[row] === label))
    .sort((a, b) => a.length - b.length);
  return [...rare.slice(0, maxRows / 2), ...common].slice(0, maxRows);
}

export async function shuffledControl(
  context: Context,
  sample: Sample,
  onProgress: Progress,
): Promise<Control> {
  const { study, protocol, metrics, seed, pool } = context;
  const { cv, shuffles } = protocol.control;
  const { X, y } = sampleOf(study, controlRows(context, sample));
  const test = await permutationTest(searchOf(context), X, y, {
    cv,
    metric: metrics.rocAuc,
    nPermutations: shuffles,
    seed,
    pool,
    onProgress,
  });
  return {
    rows: y.length,
    splits: cv.nSplits,
    real: test.score,
    shuffled: test.permutationScores,
    pValue: test.pValue,
  };
}

/** The precision at the highest threshold that reaches each step of recall. */
function curveOf({ study }: Context, { classes, predictions }: Scored): Honest["curve"] {
  const { positive } = study.about;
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
  nested: Scored,
  control: Control,
): Promise<Honest> {
  const { study, protocol, metric, metrics } = context;
  const { classes } = nested;
  const { truth, probabilities } = nested.predictions;
  const { positive } = study.about;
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
    rocAuc: metrics.rocAuc(truth, probabilities, { classes }),
    averagePrecision: metrics.averagePrecision(truth, probabilities, { classes }),
    level: LEVEL,
    rows: sample.y.length,
    positives: sample.y.filter((label) => label === positive).length,
    splits: protocol.outer.nSplits,
    innerSplits: protocol.inner.nSplits,
    candidates,
    isInformed: protocol.isInformed,
    baseline: tallyOf(context, flagAll),
    gain: await differenceOf(context, nested, flagAll, metric),
    control,
    curve: curveOf(context, nested),
    warnings: nested.warnings,
  };
}
