import { foldsFor, modelNamesFor, type Problem, type Splitter, sampleOf } from "@sepal/eval";
import { SepalError } from "@sepal/linalg";
import type { Executor, RunOptions, TaskName } from "@sepal/models";
import { type ChosenModel, chooseModel, presetModelFor } from "../choose-model.js";
import type { CompareFlags } from "../flags/flags.js";
import { withFlags } from "../flags/spelling.js";
import { loadProblem, withLaterRowsIfWorse } from "../input/problem.js";
import type { Preset } from "../preset.js";
import { compareText } from "../render/compare.js";
import { printResult } from "../render/result.js";
import type { ComparedModel, CompareResult, FailedModel } from "../results.js";
import { TASKS } from "../tasks/index.js";
import { count } from "../terminal/output.js";
import { withProgress } from "../terminal/progress.js";
import { withPool } from "../threads.js";
import { validate } from "../validate.js";

/** Each running model has a copy of the table. */
const CELLS_AT_ONCE = 10_000_000;

function contenders(task: TaskName, flags: CompareFlags, preset: Preset): Promise<ChosenModel[]> {
  const { model, data, seed } = flags;
  const asked = model ?? [...modelNamesFor(task), ...presetModelFor(task, data, preset)];
  const names = [...new Set([...asked, "baseline"])];
  return Promise.all(names.map((name) => chooseModel(name, task, { seed }, preset)));
}

async function score(
  { name, estimator }: ChosenModel,
  problem: Problem,
  options: RunOptions & { cv: Splitter },
): Promise<ComparedModel | FailedModel> {
  try {
    return { model: name, ...(await validate(estimator, problem, options)).pooled };
  } catch (error) {
    if (!(error instanceof SepalError) || error.code === "worker-failed") throw error;
    return { model: name, reason: withFlags(error.parts) };
  }
}

/** One model has too few folds to fill many cores, so several run at once, as memory allows. */
async function scoreAll(
  models: readonly ChosenModel[],
  problem: Problem,
  { cv, pool, onProgress }: RunOptions & { cv: Splitter },
): Promise<(ComparedModel | FailedModel)[]> {
  const atOnce = Math.ceil(CELLS_AT_ONCE / (problem.y.length * problem.X.columns.length));
  const fractions = new Map<ChosenModel, number>();
  const advance = (model: ChosenModel, fraction: number): void => {
    fractions.set(model, fraction);
    onProgress?.([...fractions.values()].reduce((sum, done) => sum + done) / models.length);
  };
  const results: (ComparedModel | FailedModel)[] = [];
  for (let start = 0; start < models.length; start += atOnce) {
    const running = models
      .slice(start, start + atOnce)
      .map((model) =>
        score(model, problem, { cv, pool, onProgress: (done) => advance(model, done) }),
      );
    results.push(...(await Promise.all(running)));
  }
  return results;
}

function bestFirst(task: TaskName, models: ComparedModel[]): ComparedModel[] {
  const { measures, tieBreak } = TASKS[task];
  const by = (key: string, a: ComparedModel, b: ComparedModel): number =>
    (Number(a[key]) - Number(b[key])) * (measures[key].metric.higherIsBetter ? -1 : 1);
  const [first] = Object.keys(measures);
  return models.sort((a, b) => by(first, a, b) || by(tieBreak, a, b));
}

async function compare(
  flags: CompareFlags,
  preset: Preset,
  pool?: Executor,
): Promise<CompareResult> {
  const { seed, maxRows } = flags;
  const loaded = await loadProblem(flags, preset);
  const { task, rows } = loaded.summary;
  const models = await contenders(task, flags, preset);
  const sample = rows > maxRows ? sampleOf(loaded.problem, maxRows, { seed }) : loaded.problem;
  const { problem, summary } = await withLaterRowsIfWorse(
    { ...loaded, problem: sample },
    models[0].estimator,
    pool,
  );
  const cv = foldsFor(problem, { cv: flags.cv, seed });
  const results = await withProgress("Comparing", (onProgress) =>
    scoreAll(models, problem, { cv, pool, onProgress }),
  );
  const comparedRows = problem.y.length;
  const sampled = `Compared on a stratified sample of ${count(comparedRows, "row")}. --max-rows ${rows} takes all.`;
  return {
    ...summary,
    notes: summary.notes.concat(comparedRows < rows ? sampled : []),
    warnings: [...summary.warnings, ...cv.warnings.map(withFlags)],
    folds: cv.nSplits,
    comparedRows,
    models: bestFirst(
      task,
      results.filter((result) => "interval" in result),
    ),
    failed: results.filter((result): result is FailedModel => "reason" in result),
  };
}

export async function runCompare(flags: CompareFlags, preset: Preset): Promise<void> {
  const result = await withPool(flags.threads, (pool) => compare(flags, preset, pool));
  printResult(result, compareText, flags);
}
