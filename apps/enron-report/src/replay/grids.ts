// The study's grids, searched by accuracy as it did, and by F1 to see whether that was the mistake.
import { countsOf, inTurn, type Progress } from "@sepal/cli/report";
import { gridSearch, stratifiedKFold, trainTestSplit } from "@sepal/eval";
import type { Classifier } from "@sepal/models";
import { type Context, score } from "../honest/protocol.js";
import { MODELS, type Options } from "../study/published-models.js";
import type { Study } from "../study/study.js";
import type { GridResult } from "./results.js";
import { examplesOf, findRun, type ScoredRun } from "./runs.js";

export function searchGrids(
  context: Context,
  study: Study,
  runs: readonly ScoredRun[],
  onProgress: Progress,
): Promise<GridResult[]> {
  const { input, seed, metrics, pool } = context;
  const { testSize, folds } = study.gridSplit;
  const examples = examplesOf(input, study, study.features, "whole-table");
  const { XTrain, yTrain } = trainTestSplit(examples.X, examples.y, {
    testSize,
    seed,
    stratify: true,
  });
  const cv = stratifiedKFold({ nSplits: folds });

  return inTurn(study.grids, onProgress, async (given, onProgress) => {
    const { model, grid, publishedWinner, publishedRun } = given;
    const build = (options: object): Classifier => MODELS[model].build(options as Options, seed);
    const [byAccuracy, byF1] = await inTurn(
      [metrics.accuracy, metrics.f1],
      onProgress,
      async (metric, onProgress) => {
        const search = gridSearch(grid, build, { cv, metric });
        const { bestParams, results } = await search.fitAsync(XTrain, yTrain, { pool, onProgress });
        const scored = await score(context, build(bestParams), examples);
        const ties = results.filter(({ rank }) => rank === 1).length;
        return { options: bestParams as Options, ties, ...countsOf(context, scored.predictions) };
      },
    );
    const candidates = Object.values(grid).reduce((count, { length }) => count * length, 1);
    const { published } = findRun(runs, publishedRun).run;
    return {
      model,
      candidates,
      byAccuracy,
      byF1,
      published: published && { options: publishedWinner, ...published },
    };
  });
}
