// What each of a study's shortcuts added to its score: the same splits, with it and without.
import { gridSearch } from "@sepal/eval";
import { pipeline, selectKBest } from "@sepal/models";
import type { Shortcut } from "../report.js";
import { MODELS } from "../study/published-models.js";
import type { Replay, Variant } from "../study/study.js";
import { type Context, inTurn, type Progress } from "./context.js";
import { examplesOf, findRun, type ScoredRun } from "./runs.js";
import { differenceOf, type Scored, score, tallyOf } from "./scoring.js";

export async function measureShortcuts(
  context: Context,
  replay: Replay,
  runs: readonly ScoredRun[],
  onProgress: Progress,
): Promise<Shortcut[]> {
  const { study, seed, protocol, metrics } = context;

  async function scoreVariant(variant: Variant, onProgress: Progress): Promise<Scored> {
    if ("run" in variant) return findRun(runs, variant.run).scored;
    if ("best" in variant) {
      const model = pipeline(
        selectKBest({ k: variant.best }),
        MODELS[variant.model].build({}, seed),
      );
      return score(context, model, examplesOf(study, replay, variant.of, "none"), onProgress);
    }
    const search = gridSearch(
      { run: variant.bestOf.map((id) => findRun(runs, id).run) },
      ({ run }) => MODELS[run.model].build(run.options, seed),
      { cv: protocol.inner, metric: metrics.f1, aggregate: "pooled" },
    );
    return score(context, search, examplesOf(study, replay, replay.features, "none"), onProgress);
  }

  // Two shortcuts may share a side.
  const variants = [...new Set(replay.shortcuts.flatMap(({ taken, avoided }) => [taken, avoided]))];
  const results = await inTurn(variants, onProgress, scoreVariant);
  const shortcuts = replay.shortcuts.map(async ({ title, remedy, ...sides }) => {
    const [taken, avoided] = [sides.taken, sides.avoided].map(
      (side) => results[variants.indexOf(side)],
    );
    return {
      title,
      remedy,
      taken: tallyOf(context, taken),
      avoided: tallyOf(context, avoided),
      inflation: await differenceOf(context, taken, avoided, "f1"),
    };
  });
  return Promise.all(shortcuts);
}
