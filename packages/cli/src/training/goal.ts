// From --metric, --cost and --positive to what models are chosen and ranked by.
import type { Problem, Scorer } from "@sepal/eval";
import { SepalError, show } from "@sepal/linalg";
import type { GoalFlags } from "../flags/flags.js";
import { TASKS } from "../tasks/index.js";

export interface Goal {
  /** The measure that the flags chose, if any. */
  readonly key?: string;
  /** The task's usual measures by their keys, after the chosen one. */
  readonly metrics: Readonly<Record<string, Scorer>>;
  readonly notes: string[];
}

function findMeasure({ task }: Problem, { metric, cost }: GoalFlags): string | undefined {
  const keys = Object.keys(TASKS[task].measures);
  const name = cost ? "cost" : metric?.toLowerCase().replace(/[-_ ]/g, "");
  const key = keys.find((candidate) => candidate.toLowerCase() === name);
  if (key || name === undefined) return key;
  const given = cost ? "--cost" : `The metric ${show(metric)}`;
  throw new SepalError(
    "invalid-option",
    `${given} does not apply to ${task}, for which --metric takes ${keys.join(", ")}.`,
  );
}

export function goalOf(problem: Problem, flags: GoalFlags): Goal {
  const { measures, usual } = TASKS[problem.task];
  const key = findMeasure(problem, flags);
  const keys = new Set([key ?? [], usual].flat());
  const metrics = Object.fromEntries(
    [...keys].map((name) => [name, measures[name].metric(problem, flags)]),
  );
  const positive = key ? metrics[key].positive : null;
  if (positive === null && flags.positive !== undefined) {
    throw new SepalError(
      "invalid-option",
      "--positive needs --cost, or a --metric of one class, such as f1.",
    );
  }
  const isGuessed = positive !== null && flags.positive === undefined;
  const notes = isGuessed
    ? [`The class to find is ${show(positive)}. --positive names another.`]
    : [];
  return { key, metrics, notes };
}
