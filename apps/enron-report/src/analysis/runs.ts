// An earlier study's runs, scored as it described, shortcuts and all.
import { minMaxScaler, pipeline } from "@sepal/models";
import type { RatioEffect, Run } from "../report.js";
import { MODELS, type Scaling } from "../study/published-models.js";
import { withAnyValue } from "../study/rows.js";
import type { Replay, Study } from "../study/study.js";
import { type Context, type Examples, inTurn, type Progress, sampleOf } from "./context.js";
import { asPublished } from "./features.js";
import { type Scored, score, tallyOf } from "./scoring.js";

/** A run, with the predictions that intervals and comparisons are made from. */
export interface ScoredRun {
  readonly run: Run;
  readonly scored: Scored;
}

export function scoredRows({ table, rows }: Study, { features }: Replay): number[] {
  return withAnyValue(table, rows, features);
}

/** The scored rows with these features, scaled first where the study did that. */
export function examplesOf(
  study: Study,
  replay: Replay,
  features: readonly string[],
  scaling: Scaling,
): Examples {
  const columns = asPublished(study.table, replay).select(...features);
  const { X, y } = sampleOf(study, scoredRows(study, replay), columns);
  return { X: scaling === "whole-table" ? minMaxScaler().fit(X).transform(X) : X, y };
}

export function findRun(runs: readonly ScoredRun[], id: string): ScoredRun {
  return runs.find(({ run }) => run.id === id) as ScoredRun;
}

export function replayRuns(
  context: Context,
  replay: Replay,
  onProgress: Progress,
): Promise<ScoredRun[]> {
  const { study, seed } = context;
  const plans = replay.groups.flatMap(({ title, features, scaling, runs }) => {
    const examples = examplesOf(study, replay, features, scaling);
    return runs.map((plan) => ({ plan, examples, setting: { group: title, features, scaling } }));
  });
  return inTurn(plans, onProgress, async ({ plan, examples, setting }, onProgress) => {
    const { id, model, options = {} } = plan;
    const built = MODELS[model].build(options, seed);
    const estimator = setting.scaling === "in-fold" ? pipeline(minMaxScaler(), built) : built;
    const scored = await score(context, estimator, examples, onProgress);
    const published = replay.isPublished ? plan.published : undefined;
    return {
      run: { id, ...tallyOf(context, scored), published, model, options, ...setting },
      scored,
    };
  });
}

/** Each model's F1 with the ratio among its features, beside that without. */
export function ratioEffect(runs: readonly Run[], { ratio }: Replay): RatioEffect {
  const having = runs.filter(({ features }) => features.includes(ratio.name));
  const lacking = runs.filter(({ group }) => group === ratio.against);
  return {
    name: ratio.name,
    isRescaled: having[0].scaling !== lacking[0].scaling,
    changes: lacking.map(({ model, f1 }, at) => ({ model, f1Without: f1, f1With: having[at].f1 })),
  };
}
