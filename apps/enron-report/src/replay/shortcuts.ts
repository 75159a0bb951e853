// What each of a study's shortcuts added to its score: the same splits, with it and without.
import { countsOf, differenceOf, inTurn, type Progress } from "@sepal/cli/report";
import { type CrossValidation, gridSearch } from "@sepal/eval";
import { pipeline, selectKBest } from "@sepal/models";
import { type Context, score } from "../honest/protocol.js";
import { MODELS } from "../study/published-models.js";
import type { Study, Variant } from "../study/study.js";
import type { Shortcut } from "./results.js";
import { examplesOf, findRun, type ScoredRun } from "./runs.js";

export async function measureShortcuts(
  context: Context,
  study: Study,
  runs: readonly ScoredRun[],
  onProgress: Progress,
): Promise<Shortcut[]> {
  const { input, seed, protocol, metrics } = context;

  async function scoreVariant(variant: Variant, onProgress: Progress): Promise<CrossValidation> {
    if ("run" in variant) return findRun(runs, variant.run).scored;
    if ("best" in variant) {
      const model = pipeline(
        selectKBest({ k: variant.best }),
        MODELS[variant.model].build({}, seed),
      );
      return score(context, model, examplesOf(input, study, variant.of, "none"), onProgress);
    }
    const search = gridSearch(
      { run: variant.bestOf.map((id) => findRun(runs, id).run) },
      ({ run }) => MODELS[run.model].build(run.options, seed),
      { cv: protocol.inner, metric: metrics.f1, aggregate: "pooled" },
    );
    return score(context, search, examplesOf(input, study, study.features, "none"), onProgress);
  }

  // Two shortcuts may share a side.
  const variants = [...new Set(study.shortcuts.flatMap(({ taken, avoided }) => [taken, avoided]))];
  const results = await inTurn(variants, onProgress, scoreVariant);
  const shortcuts = study.shortcuts.map(async ({ title, remedy, ...sides }) => {
    const [taken, avoided] = [sides.taken, sides.avoided].map(
      (side) => results[variants.indexOf(side)].predictions,
    );
    return {
      title,
      remedy,
      taken: countsOf(context, taken),
      avoided: countsOf(context, avoided),
      inflation: await differenceOf(taken, avoided, metrics.f1, seed),
    };
  });
  return Promise.all(shortcuts);
}
