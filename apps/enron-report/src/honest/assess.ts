// The estimate with every choice made inside the splits, and the ranking of everyone.
import { count } from "@sepal/cli";
import {
  type Assessment,
  type Control,
  fitFolds,
  labelledRows,
  METRIC_TITLES,
  type Progress,
  predictionsOf,
  sampleOf,
} from "@sepal/cli/report";
import { gridSearch, permutationTest, withProfile } from "@sepal/eval";
import type { Classifier } from "@sepal/models";
import { fitFinalModel } from "./final-model.js";
import { type Context, type Examples, score } from "./protocol.js";

/** The whole search again, on shuffled labels. */
async function shuffledControl(
  { protocol, metrics, seed, pool }: Context,
  search: Classifier,
  { X, y }: Examples,
  onProgress: Progress,
): Promise<Control> {
  const { cv, shuffles: nPermutations } = protocol.control;
  const options = { cv, metric: metrics.rocAuc, nPermutations, seed, pool, onProgress };
  const { score: real, permutationScores, pValue } = await permutationTest(search, X, y, options);
  return { rows: y.length, splits: cv.nSplits, real, shuffled: permutationScores, pValue };
}

/**
 * A row's score is the mean of all the candidates. Each fold's winner would score on a scale of its
 * own, and the winner of them all was chosen with that row's label.
 */
function rankingFolds(context: Context, onProgress: Progress): ReturnType<typeof fitFolds> {
  const { input, protocol } = context;
  const { y } = sampleOf(input, labelledRows(input));
  const fits = protocol.ranking.flatMap((splitter, draw) =>
    [...splitter.split(y)].flatMap((split) =>
      Object.values(protocol.candidates).map((estimator) => ({ ...split, estimator, draw })),
    ),
  );
  return fitFolds(input, fits, context, onProgress);
}

export async function assessHonestly(
  context: Context,
  rows: readonly number[],
): Promise<Assessment> {
  const { input, protocol, metric, metrics, stage } = context;
  const { outer, inner } = protocol;
  const sample = sampleOf(input, rows);
  const search = gridSearch(protocol.candidates, {
    cv: inner,
    metric: metrics[metric],
    aggregate: "pooled",
  });
  const nested = await stage("Estimating honestly", (at) => score(context, search, sample, at));
  const control = await stage("Shuffling the labels", (at) =>
    shuffledControl(context, search, sample, at),
  );
  const folds = await stage("Scoring every row", (at) => rankingFolds(context, at));

  const winners = nested.folds.map(
    ({ chosen }) => (chosen?.bestParams as { model?: string })?.model,
  );
  const candidates = Object.keys(protocol.candidates).map((name) => ({
    name,
    share: winners.filter((winner) => winner === name).length / winners.length,
  }));
  // Steadier than one more search on all the rows, whose winner may have won no split at all.
  const { name } = candidates.reduce((a, b) => (b.share > a.share ? b : a));
  const model = await fitFinalModel(context, protocol.candidates[name], sample);
  const tested = Array.from(nested.predictions.rows, (at) => rows[at]);
  return {
    model: withProfile(model, sample.X),
    tested: predictionsOf(input, tested, nested.predictions, nested.classes),
    folds,
    control,
    unscored: {
      rows: input.rows.filter((row) => !rows.includes(row)),
      reason: "no stock or bonus, so in the list but not in the study's figures",
    },
    basis: {
      model: name,
      metric,
      description: [
        `There are ${count(outer.nSplits, "split")} of the people, the same as in the replay. In each, filling in missing values, any selection or scaling of features, and choosing the model use the training rows alone: ${candidates.length} candidates compete by ${METRIC_TITLES[metric]} on ${inner.nSplits} folds of those rows, and the winner flags each test row that it scores above one half. The report names the candidate that won most often.`,
        "A score in the list is the mean of all the candidates, fitted without that person.",
      ],
      splits: outer.nSplits,
      time: null,
      laterRows: null,
      candidates,
      isInformed: true,
      isOrderOnly: true,
      cautions: [],
      warnings: nested.warnings,
    },
  };
}
