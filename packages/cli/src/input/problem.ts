import type { Table } from "@sepal/datasets";
import { readTable } from "@sepal/datasets/node";
import {
  checkLaterRows,
  describeUnused,
  fromRecipe,
  type Problem,
  recipeFor,
  toProblem,
} from "@sepal/eval";
import { type Column, SepalError, show, showList } from "@sepal/linalg";
import type { Estimator, Executor, Predictor } from "@sepal/models";
import type { ProblemFlags } from "../flags/flags.js";
import { type ReadFlags, readOptionsOf } from "../flags/read-flags.js";
import { withFlags } from "../flags/spelling.js";
import type { Preset } from "../preset.js";
import type { DataSummary } from "../results.js";
import { TASKS } from "../tasks/index.js";
import { withProgress } from "../terminal/progress.js";
import { nameOf, openSource } from "./source.js";

const TARGET_NAME = /^(?:target|label|class|outcome|response)$/i;
const PRICE_NAME = /price$/i;
const TRIAL_MODEL = "gradientBoosting";

export interface LoadedProblem {
  readonly problem: Problem;
  /** The target's column, as it was read. */
  readonly target: Column;
  readonly summary: DataSummary;
}

async function readData(flags: ProblemFlags, own: Preset["table"]): Promise<Table> {
  if (!own) return readTable(await openSource(flags.data), trainingReadOptions(flags));
  if (Object.keys(readOptionsOf(flags)).length === 0) return own.load();
  throw new SepalError("invalid-option", "The flags for reading a file need --data.");
}

/** Dropped columns are read as text, so that nothing in them can be refused. */
export function trainingReadOptions(
  flags: ReadFlags & Pick<ProblemFlags, "drop" | "time">,
): ReadFlags {
  const options = readOptionsOf(flags);
  const dropped = (flags.drop ?? []).filter((name) => name !== flags.time);
  const kinds = Object.fromEntries(dropped.map((name) => [name, "string" as const]));
  return { ...options, kinds: { ...kinds, ...options.kinds } };
}

/** Where the last column was taken for want of `--target`, points to one that is named like a target. */
function likelierTarget({ task, target, X }: Problem): string[] {
  const isLikely = (name: string): boolean =>
    TARGET_NAME.test(name) || (task === "regression" && PRICE_NAME.test(name));
  const likely = X.columns.map(({ name }) => name).filter(isLikely);
  if (isLikely(target) || likely.length === 0) return [];
  return [
    `This predicts the last column, ${show(target)}. If you meant ${showList(likely)}, name it with --target.`,
  ];
}

/** The features and targets that the flags ask for, with all that the user should know of them. */
export async function loadProblem(flags: ProblemFlags, preset: Preset): Promise<LoadedProblem> {
  const { task, drop, use, groups, time, seed } = flags;
  const own = flags.data === undefined ? preset.table : undefined;
  const table = await readData(flags, own);
  const problem = toProblem(table, { target: flags.target, task, drop, use, groups, time });
  const [target] = table.select(problem.target).columns;
  const summary = {
    data: own?.name ?? nameOf(flags.data),
    rows: problem.y.length,
    task: problem.task,
    target: problem.target,
    unit: target.notation?.unit,
    ...TASKS[problem.task].summarise(problem.y),
    features: problem.X.columns.map(({ name }) => name),
    leftOut: problem.leftOut,
    seed,
    grouped: problem.groups !== undefined,
    time: problem.time?.column,
    // A preset's table is known to be sound.
    notes: own ? [] : [...table.warningParts, ...problem.notes].map(withFlags),
    warnings: own
      ? []
      : [
          ...(flags.target === undefined ? likelierTarget(problem) : []),
          ...problem.warnings.map(withFlags),
        ],
  };
  return { problem, target, summary };
}

/** The summary, with only the features that are used, and a word on the others. */
export function withFeatures(
  summary: DataSummary,
  model: Pick<Predictor, "columns" | "usedColumns">,
): DataSummary {
  return {
    ...summary,
    features: model.usedColumns,
    notes: [...summary.notes, ...describeUnused(model)],
  };
}

/**
 * Turns to scoring on later rows, where the table has dates and shuffled rows flatter a model.
 * Without an estimator, a quick one stands in.
 */
export async function withLaterRowsIfWorse(
  loaded: LoadedProblem,
  pool?: Executor,
  estimator?: Estimator,
): Promise<LoadedProblem> {
  const { problem, summary } = loaded;
  const { seed } = summary;
  const tried = estimator ?? fromRecipe(recipeFor(TRIAL_MODEL, problem.task), { seed });
  const found = await withProgress("Trying later rows", (onProgress) =>
    checkLaterRows(tried, problem, { seed, pool, onProgress }),
  );
  if (!found) return loaded;
  const { column, metric, shuffled, later } = found;
  const checked = { ...summary, laterRows: { column, metric, shuffled, later } };
  if (!found.isWorse) return { ...loaded, summary: checked };
  const trial = estimator ? "" : `A trial with ${TRIAL_MODEL}: `;
  const notes = [...summary.notes, trial + withFlags(found.note)];
  return { ...loaded, problem: found.problem, summary: { ...checked, time: column, notes } };
}
