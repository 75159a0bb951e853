import { SepalError, show } from "@sepal/linalg";
import type { TaskName } from "@sepal/models";
import type { Task } from "@sepal/models/internal";
import { type MetricLike, type Scorer, toScorer } from "../metrics/metric.js";
import { classification } from "./classification.js";
import type { Evaluation } from "./evaluation.js";
import { regression } from "./regression.js";

const EVALUATIONS: Readonly<Record<TaskName, Evaluation>> = { classification, regression };

export function evaluationOf({ name }: Task): Evaluation {
  return EVALUATIONS[name];
}

/** The metric that was asked for, once it is known to suit the task, or else the task's default. */
export function scorerFor(task: Task, metric?: MetricLike | null): Scorer {
  const { needs, metric: byDefault } = evaluationOf(task);
  if (metric === undefined || metric === null) return byDefault();
  const scorer = toScorer(metric);
  if (needs.includes(scorer.needs)) return scorer;
  throw new SepalError(
    "invalid-option",
    `${scorer.name} scores ${scorer.needs}, so it does not suit ${task.name}. Use a metric such as ${byDefault().name}().`,
    { option: "metric", value: scorer.name },
  );
}

/** An object with the same names, and a value made from each of its values. */
export function mapNamed<Name extends string, From, To>(
  named: Readonly<Record<Name, From>>,
  convert: (value: From, name: Name) => To,
): Record<Name, To> {
  const converted = { ...named } as Record<Name, From | To>;
  for (const name in named) converted[name] = convert(named[name], name);
  return converted as Record<Name, To>;
}

/** `scorerFor`, for metrics under names of the caller's choosing. */
export function scorersFor(
  owner: string,
  task: Task,
  metrics?: Readonly<Record<string, MetricLike>>,
): Record<string, Scorer> {
  if (metrics === undefined) {
    const scorer = scorerFor(task);
    return { [scorer.name]: scorer };
  }
  if (typeof metrics === "object" && metrics !== null && !Array.isArray(metrics)) {
    return mapNamed(metrics, (metric) => scorerFor(task, toScorer(metric)));
  }
  throw new SepalError(
    "invalid-option",
    `${owner}: metrics must be an object such as { f1: f1() }, not ${show(metrics)}.`,
    { option: "metrics", value: metrics },
  );
}
