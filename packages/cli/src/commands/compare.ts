import { accuracy, balancedAccuracy, crossValidate, f1, logLoss, type Splitter } from "@sepal/eval";
import { SepalError } from "@sepal/linalg";
import type { Executor, Label, RunOptions } from "@sepal/models";
import type { CompareFlags } from "../flags/flags.js";
import { MODEL_NAMES } from "../flags/model-names.js";
import { type Labelled, loadProblem, takeRows } from "../input/problem.js";
import type { Preset } from "../preset.js";
import { chooseModel, findRecipe } from "../recipes.js";
import { compareText } from "../render/compare.js";
import { report } from "../render/report.js";
import type { ComparedModel, CompareResult, FailedModel } from "../results.js";
import { accuracyInterval } from "../scores.js";
import { classSizes, foldsFor, sampleRows } from "../splits.js";
import { count } from "../terminal/output.js";
import { withProgress } from "../terminal/progress.js";
import { withPool } from "../threads.js";

/** Each running model has a copy of the table. */
const CELLS_AT_ONCE = 10_000_000;

const METRICS = {
  accuracy: accuracy(),
  balancedAccuracy: balancedAccuracy(),
  macroF1: f1({ average: "macro" }),
  logLoss: logLoss(),
};

function contenders({ model, data }: CompareFlags, preset: Preset): string[] {
  const all = [...MODEL_NAMES, ...(data === undefined && preset.model ? [preset.model.name] : [])];
  return [...new Set([...(model ?? all), "baseline" as const])];
}

/** Five folds, or fewer if no class has a row for each. */
function defaultFolds(y: readonly Label[]): number {
  return Math.max(2, Math.min(5, Math.max(...classSizes(y).values())));
}

async function score(
  model: string,
  seed: number,
  preset: Preset,
  { X, y }: Labelled,
  options: RunOptions & { cv: Splitter },
): Promise<ComparedModel | FailedModel> {
  try {
    const { estimator } = chooseModel(model, await findRecipe(model, preset), { seed });
    const result = await crossValidate(estimator, X, y, { ...options, metrics: METRICS });
    return { model, ...result.pooled, interval: await accuracyInterval(result) };
  } catch (error) {
    if (!(error instanceof SepalError) || error.code === "worker-failed") throw error;
    return { model, reason: error.message };
  }
}

/** One model has too few folds to fill many cores, so several run at once, as memory allows. */
async function scoreAll(
  names: readonly string[],
  seed: number,
  preset: Preset,
  rows: Labelled,
  { cv, pool, onProgress }: RunOptions & { cv: Splitter },
): Promise<(ComparedModel | FailedModel)[]> {
  const atOnce = Math.ceil(CELLS_AT_ONCE / (rows.y.length * rows.X.columns.length));
  const fractions = new Map<string, number>();
  const advance = (name: string, fraction: number): void => {
    fractions.set(name, fraction);
    onProgress?.([...fractions.values()].reduce((sum, done) => sum + done) / names.length);
  };
  const results: (ComparedModel | FailedModel)[] = [];
  for (let start = 0; start < names.length; start += atOnce) {
    const running = names
      .slice(start, start + atOnce)
      .map((name) =>
        score(name, seed, preset, rows, { cv, pool, onProgress: (done) => advance(name, done) }),
      );
    results.push(...(await Promise.all(running)));
  }
  return results;
}

async function compare(
  flags: CompareFlags,
  preset: Preset,
  pool?: Executor,
): Promise<CompareResult> {
  const { seed, maxRows } = flags;
  const problem = await loadProblem(flags, preset);
  const { notes, warnings, rows } = problem.summary;
  const sample = rows > maxRows ? takeRows(problem, sampleRows(problem.y, maxRows, seed)) : problem;
  const comparedRows = sample.y.length;
  if (comparedRows < rows) {
    notes.push(
      `Compared on a stratified sample of ${count(comparedRows, "row")}. --max-rows ${rows} takes all.`,
    );
  }
  const cv = foldsFor(sample.y, flags.cv ?? defaultFolds(sample.y), seed, warnings);
  const results = await withProgress("Comparing", (onProgress) =>
    scoreAll(contenders(flags, preset), seed, preset, sample, { cv, pool, onProgress }),
  );
  return {
    ...problem.summary,
    folds: cv.nSplits,
    comparedRows,
    models: results
      .filter((result) => "accuracy" in result)
      .sort((a, b) => b.accuracy - a.accuracy || a.logLoss - b.logLoss),
    failed: results.filter((result) => "reason" in result),
  };
}

export async function runCompare(flags: CompareFlags, preset: Preset): Promise<void> {
  report(await withPool(flags.threads, (pool) => compare(flags, preset, pool)), compareText, flags);
}
