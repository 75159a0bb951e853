// The published study, run again, as a supplement to the report.
import { type FeatureRanking, rangedCountsOf, type Supplement, sampleOf } from "@sepal/cli/report";
import type { Context } from "../honest/protocol.js";
import { inNameOrder, withAnyValue } from "../study/rows.js";
import type { Study } from "../study/study.js";
import { rankFeatures } from "./features.js";
import { searchGrids } from "./grids.js";
import { replaySection } from "./render.js";
import type { ReplayedStudy } from "./results.js";
import { asPublished, findRun, ratioEffect, replayRuns } from "./runs.js";
import { measureShortcuts } from "./shortcuts.js";

function replayRankings({ input, seed }: Context, study: Study): FeatureRanking[] {
  const table = asPublished(input.table, study);
  return study.rankings.map(({ title, features, dropRows, publishedImportances }) => {
    const rows = withAnyValue(table, inNameOrder(input.names, dropRows), features);
    const sample = sampleOf(input, rows, table.select(...features));
    return rankFeatures(title, sample, seed, study.isPublished ? publishedImportances : undefined);
  });
}

export async function replayStudy(context: Context, study: Study): Promise<Supplement> {
  const { stage } = context;
  const { isPublished } = study;
  const scored = await stage("Replaying the study's runs", (at) => replayRuns(context, study, at));
  const grids = await stage("Searching its grids", (at) => searchGrids(context, study, scored, at));
  const shortcuts = await stage("Measuring its shortcuts", (at) =>
    measureShortcuts(context, study, scored, at),
  );
  const runs = scored.map(({ run }) => run);
  const chosen = findRun(scored, study.chosen);
  const estimate = await rangedCountsOf(context, chosen.scored.predictions);
  const replayed: ReplayedStudy = {
    isPublished,
    groups: study.groups.map(({ title, sweeps }) => ({ title, sweeps })),
    chosen: { id: study.chosen, model: chosen.run.model, ...estimate },
    ratio: ratioEffect(runs, study),
    grids,
    shortcuts,
  };
  const name = isPublished ? "Published model" : "Replayed model";
  const description = `The ${name.toLowerCase()} is an earlier study's, scored with that study's shortcuts. It is replayed below.`;
  return {
    json: { replay: runs, study: replayed },
    features: replayRankings(context, study),
    earlier: { name, description, estimate },
    section: (report) => replaySection(report, runs, replayed),
  };
}
