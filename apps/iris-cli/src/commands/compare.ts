import { accuracy, balancedAccuracy, crossValidate, f1, logLoss } from "@sepal/eval";
import { count, withProgress } from "@sepal/eval/cli";
import { SepalError } from "@sepal/linalg";
import type { Executor, Label } from "@sepal/models";
import type { CompareFlags } from "../flags.js";
import { loadProblem, takeRows } from "../input/problem.js";
import { MODEL_NAMES, type ModelName } from "../model-names.js";
import { chooseModel } from "../recipes.js";
import { compareText } from "../render/compare.js";
import { report } from "../render/report.js";
import type { CompareResult } from "../results.js";
import { accuracyInterval } from "../scores.js";
import { classSizes, foldsFor, sampleRows } from "../splits.js";
import { withThreads } from "../threads.js";

const METRICS = {
  accuracy: accuracy(),
  balancedAccuracy: balancedAccuracy(),
  macroF1: f1({ average: "macro" }),
  logLoss: logLoss(),
};

function contenders({ model, data }: CompareFlags): ModelName[] {
  // The study's scaling is made for Iris.
  const all = MODEL_NAMES.filter((name) => name !== "study" || data === undefined);
  return [...new Set([...(model ?? all), "baseline" as const])];
}

/** Five folds, or fewer if no class has a row for each. */
function defaultFolds(y: readonly Label[]): number {
  return Math.max(2, Math.min(5, Math.max(...classSizes(y).values())));
}

async function compare(flags: CompareFlags, pool?: Executor): Promise<CompareResult> {
  const { seed, maxRows } = flags;
  const problem = await loadProblem(flags);
  const { notes, warnings, rows } = problem.summary;
  const { X, y } =
    rows > maxRows ? takeRows(problem, sampleRows(problem.y, maxRows, seed)) : problem;
  if (y.length < rows) {
    notes.push(
      `Compared on a stratified sample of ${count(y.length, "row")}. --max-rows ${rows} takes all.`,
    );
  }
  const cv = foldsFor(y, flags.cv ?? defaultFolds(y), seed, warnings);

  const names = contenders(flags);
  const result = { models: [], failed: [] } as Pick<CompareResult, "models" | "failed">;
  let classes: readonly Label[] = [];
  await withProgress("Comparing", async (onAllProgress) => {
    const fractions = names.map(() => 0);
    for (const [at, model] of names.entries()) {
      const onProgress = (fraction: number): void => {
        fractions[at] = fraction;
        onAllProgress(fractions.reduce((sum, done) => sum + done) / names.length);
      };
      try {
        const { estimator } = chooseModel(model, { seed });
        const validation = await crossValidate(estimator, X, y, {
          cv,
          metrics: METRICS,
          pool,
          onProgress,
        });
        classes = validation.classes;
        result.models.push({
          model,
          ...validation.pooled,
          interval: await accuracyInterval(validation),
        });
      } catch (error) {
        if (!(error instanceof SepalError)) throw error;
        result.failed.push({ model, reason: error.message });
      }
    }
  });
  result.models.sort((a, b) => b.accuracy - a.accuracy || a.logLoss - b.logLoss);
  return { ...problem.summary, classes, folds: cv.nSplits, comparedRows: y.length, ...result };
}

export async function runCompare(flags: CompareFlags): Promise<void> {
  report(await withThreads(flags.threads, (pool) => compare(flags, pool)), compareText, flags);
}
