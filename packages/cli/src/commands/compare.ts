import { foldsFor, modelNamesFor, type Problem, type Splitter, sampleOf } from "@sepal/eval";
import { SepalError } from "@sepal/linalg";
import { autoPrepare, type Executor, type RunOptions, type TaskName } from "@sepal/models";
import type { CompareFlags } from "../flags/flags.js";
import { withFlags } from "../flags/spelling.js";
import { AUTO } from "../flags/training-flags.js";
import { loadProblem, withFeatures, withLaterRowsIfWorse } from "../input/problem.js";
import type { Preset } from "../preset.js";
import { withExecutor } from "../queue.js";
import { comparisonText } from "../render/compare.js";
import { printResult } from "../render/result.js";
import type { ComparedModel, CompareResult, FailedModel } from "../results.js";
import { TASKS } from "../tasks/index.js";
import { count } from "../terminal/output.js";
import { withProgress } from "../terminal/progress.js";
import { type ChosenModel, chooseModel, presetModelFor } from "../training/choose-model.js";
import { type Goal, goalOf } from "../training/goal.js";
import { validate } from "../training/validate.js";

/** Each running model has a copy of the table. */
const CELLS_AT_ONCE = 10_000_000;

function contenders(
  task: TaskName,
  goal: Goal,
  flags: CompareFlags,
  preset: Preset,
): Promise<ChosenModel[]> {
  const { model, data, seed, effort } = flags;
  const asked = model ?? [AUTO, ...modelNamesFor(task), ...presetModelFor(task, data, preset)];
  const names = [...new Set([...asked, "baseline"])];
  // With no automatic model to take it, --effort is refused by the first of the others.
  const takesEffort = (name: string): boolean => name === AUTO || !names.includes(AUTO);
  return Promise.all(
    names.map((name) =>
      chooseModel(name, task, goal, takesEffort(name) ? { seed, effort } : { seed }, preset),
    ),
  );
}

async function score(
  { name, estimator }: ChosenModel,
  problem: Problem,
  goal: Goal,
  options: RunOptions & { cv: Splitter },
): Promise<ComparedModel | FailedModel> {
  try {
    return { model: name, ...(await validate(estimator, problem, goal, options)).pooled };
  } catch (error) {
    if (!(error instanceof SepalError) || error.code === "worker-failed") throw error;
    return { model: name, reason: withFlags(error.parts) };
  }
}

/** One model has too few folds to fill many cores, so several run at once, as memory allows. */
async function scoreAll(
  models: readonly ChosenModel[],
  problem: Problem,
  goal: Goal,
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
        score(model, problem, goal, { cv, pool, onProgress: (done) => advance(model, done) }),
      );
    results.push(...(await Promise.all(running)));
  }
  return results;
}

function bestFirst(task: TaskName, { metrics }: Goal, models: ComparedModel[]): ComparedModel[] {
  const by = (key: string, a: ComparedModel, b: ComparedModel): number =>
    (Number(a[key]) - Number(b[key])) * (metrics[key].higherIsBetter ? -1 : 1);
  const [first] = Object.keys(metrics);
  return models.sort((a, b) => by(first, a, b) || by(TASKS[task].loss, a, b));
}

async function compare(
  flags: CompareFlags,
  preset: Preset,
  pool?: Executor,
): Promise<CompareResult> {
  const { seed, maxRows } = flags;
  const loaded = await loadProblem(flags, preset);
  const { task, rows } = loaded.summary;
  const goal = goalOf(loaded.problem, flags);
  const models = await contenders(task, goal, flags, preset);
  const sample = rows > maxRows ? sampleOf(loaded.problem, maxRows, { seed }) : loaded.problem;
  const checked = await withLaterRowsIfWorse({ ...loaded, problem: sample }, pool);
  const { problem } = checked;
  const summary = withFeatures(checked.summary, autoPrepare().fit(problem.X));
  const cv = foldsFor(problem, { cv: flags.cv, seed });
  const results = await withProgress("Comparing", (onProgress) =>
    scoreAll(models, problem, goal, { cv, pool, onProgress }),
  );
  const comparedRows = problem.y.length;
  const sampled = `Compared on a stratified sample of ${count(comparedRows, "row")}. --max-rows ${rows} takes all.`;
  return {
    ...summary,
    notes: summary.notes.concat(goal.notes, comparedRows < rows ? sampled : []),
    warnings: [...summary.warnings, ...cv.warnings.map(withFlags)],
    metric: Object.keys(goal.metrics)[0],
    folds: cv.nSplits,
    comparedRows,
    models: bestFirst(
      task,
      goal,
      results.filter((result) => "interval" in result),
    ),
    failed: results.filter((result): result is FailedModel => "reason" in result),
  };
}

export async function runCompare(flags: CompareFlags, preset: Preset): Promise<void> {
  const result = await withExecutor(flags, (pool) => compare(flags, preset, pool));
  printResult(result, comparisonText, flags);
}
