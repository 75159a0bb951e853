import type { Executor, Model } from "@sepal/models";
import { withoutAddresses } from "../addresses.js";
import type { Method, RankedRow, ReplayedStudy, Report, Run } from "../report.js";
import { type MetricName, metricsFor } from "../study/metrics.js";
import type { Replay, Settings, Study } from "../study/study.js";
import { type Context, labelledRows, type Progress, sampleOf } from "./context.js";
import { describeData } from "./data.js";
import { rankFeatures } from "./features.js";
import { searchGrids } from "./grids.js";
import { searchOf, shuffledControl, summarise } from "./honest.js";
import { rank } from "./ranking.js";
import { findRun, ratioEffect, replayRuns, scoredRows } from "./runs.js";
import { estimateOf, score } from "./scoring.js";
import { measureShortcuts } from "./shortcuts.js";

export interface AnalysisOptions extends Settings, Pick<Method, "versions" | "command"> {
  readonly metric?: MetricName;
  readonly pool?: Executor;
  /** Runs one step of the work, and may show how far it is. */
  stage<Result>(label: string, work: (onProgress: Progress) => Promise<Result>): Promise<Result>;
}

export interface Analysis {
  readonly report: Report;
  /** The whole ranking, of which the report may list only the head. */
  readonly everyRow: RankedRow[];
  /** The model that the report names, fitted on all the rows of the honest estimate. */
  readonly model: Model;
}

async function replayStudy(
  context: Context,
  replay: Replay,
  stage: AnalysisOptions["stage"],
): Promise<{ replay: Run[]; study: ReplayedStudy }> {
  const scored = await stage("Replaying the study's runs", (at) => replayRuns(context, replay, at));
  const grids = await stage("Searching its grids", (at) =>
    searchGrids(context, replay, scored, at),
  );
  const shortcuts = await stage("Measuring its shortcuts", (at) =>
    measureShortcuts(context, replay, scored, at),
  );
  const runs = scored.map(({ run }) => run);
  const chosen = findRun(scored, replay.chosen);
  return {
    replay: runs,
    study: {
      isPublished: replay.isPublished,
      groups: replay.groups.map(({ title, sweeps }) => ({ title, sweeps })),
      chosen: {
        id: replay.chosen,
        model: chosen.run.model,
        ...(await estimateOf(context, chosen.scored)),
      },
      ratio: ratioEffect(runs, replay),
      grids,
      shortcuts,
    },
  };
}

export async function analyse(study: Study, options: AnalysisOptions): Promise<Analysis> {
  const { seed, metric = study.metric, pool, stage, versions, command } = options;
  const { about, replay } = study;
  const labelled = sampleOf(study, labelledRows(study));
  const rows = labelled.rows.length;
  const positives = labelled.y.filter((label) => label === about.positive).length;
  const size = {
    rows,
    columns: study.features.length,
    rare: Math.min(positives, rows - positives),
  };
  const protocol = study.protocol(size, options);
  const context = { study, protocol, seed, metric, metrics: metricsFor(about.positive), pool };

  const features = rankFeatures(study, seed);
  const data = describeData(study, features[0], seed);
  const replayed = replay ? await replayStudy(context, replay, stage) : { replay: [], study: null };

  const search = searchOf(context);
  const sample = replay ? sampleOf(study, scoredRows(study, replay)) : labelled;
  const nested = await stage("Estimating honestly", (at) => score(context, search, sample, at));
  const control = await stage("Shuffling the labels", (at) => shuffledControl(context, sample, at));
  const honest = await stage("Resampling for intervals", () =>
    summarise(context, sample, nested, control),
  );
  const { ranking, everyRow } = await stage("Ranking", async (at) => {
    const isDone = protocol.ranking === protocol.outer && sample === labelled;
    const scored = isDone
      ? nested
      : await score(context, search, labelled, undefined, protocol.ranking);
    return rank(context, labelled, scored, at);
  });
  const model = await stage("Fitting the final model", (onProgress) =>
    protocol.candidates[honest.model].fitAsync(sample.X, sample.y, { pool, onProgress }),
  );

  const method = { seed, versions, ...study.source, command };
  const report = { about, honest, data, features, ...replayed, ranking, method };
  return { ...withoutAddresses({ report, everyRow }), model };
}
