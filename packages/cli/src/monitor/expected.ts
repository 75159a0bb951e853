// A saved model's score on new rows, beside the one that training led it to expect.
import type { Estimate, Scorer } from "@sepal/eval";
import { printable } from "@sepal/linalg";
import type { Predictor, TaskName } from "@sepal/models";
import { threeDecimals } from "../render/numbers.js";
import { TASKS } from "../tasks/index.js";
import type { Measure, NamedTarget, ScoredRows } from "../tasks/task-commands.js";

export interface Expectation extends Estimate {
  /** The score on the new rows, or null if the metric is not one that the commands have. */
  readonly observed: number | null;
  /** Whether that is worse than expected by more than chance and a trifle. */
  readonly worse: boolean;
}

/** The mean of fewer rows' losses is too skewed to judge. */
const LEAST_ROWS = 30;
/** From the half-width of a 95% interval to three standard errors. */
const WIDENING = 1.5;
/** Losing less than this share of the lead over the baseline is a trifle. */
const LEAST_LOSS = 0.1;

function measureOf(task: TaskName, { metric }: Estimate): Measure | undefined {
  const { measures } = TASKS[task];
  return Object.hasOwn(measures, metric) ? measures[metric] : undefined;
}

function scorerOf(model: Predictor, estimate: Estimate, target: string): Scorer | undefined {
  const { positive, cost } = estimate;
  const measure = measureOf(model.spec.task.name, estimate);
  if (measure?.isOfOneClass && positive === undefined) return undefined;
  const y = Reflect.get(model, "classes") ?? [];
  return measure?.metric({ y, target }, { positive: positive?.toString(), cost });
}

function isWorse(estimate: Estimate, observed: number, metric: Scorer, rows: number): boolean {
  const { score, low, high, baseline } = estimate;
  const shortfall = metric.higherIsBetter ? score - observed : observed - score;
  // Both scores have chance in them, each by its own number of rows.
  const chance = WIDENING * ((high - low) / 2) * Math.sqrt(1 + estimate.rows / rows);
  const trifle = LEAST_LOSS * Math.abs(score - baseline);
  return rows >= LEAST_ROWS && shortfall > Math.max(chance, trifle);
}

/** Null if the model has no estimate. */
export function compareWithEstimate(model: Predictor, rows: ScoredRows): Expectation | null {
  const { estimate } = model;
  if (!estimate) return null;
  const metric = scorerOf(model, estimate, rows.target);
  if (!metric) return { ...estimate, observed: null, worse: false };
  const observed = TASKS[model.spec.task.name].scoreBy(metric, model, rows);
  return { ...estimate, observed, worse: isWorse(estimate, observed, metric, rows.y.length) };
}

export function expectationLine(
  expected: Expectation,
  subject: NamedTarget & { readonly task: TaskName },
): string {
  const { metric, observed, score, low, high, baseline } = expected;
  const { title = printable(metric), format = threeDecimals } =
    measureOf(subject.task, expected) ?? {};
  const shown = (value: number): string => (Number.isNaN(value) ? "-" : format(value, subject));
  const now = observed === null ? "" : ` These rows give ${shown(observed)}.`;
  return `Expected ${title}: ${shown(score)} (95% interval ${shown(low)} to ${shown(high)}), against the baseline's ${shown(baseline)}.${now}`;
}
