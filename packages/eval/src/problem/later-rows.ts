// Whether a score on shuffled rows would hold for the rows to come.
import { type Column, type Message, message, show, sortedValues } from "@sepal/linalg";
import type { Estimator, RunOptions } from "@sepal/models";
import type { MetricLike } from "../metrics/metric.js";
import { laterRowSplits } from "../split/later-rows.js";
import type { SeedOption } from "../split/splitter.js";
import { scorerFor } from "../tasks/tasks.js";
import type { Interval } from "../uncertainty/bootstrap-intervals.js";
import { confidenceIntervals } from "../uncertainty/intervals.js";
import { crossValidate } from "../validate/cross-validate.js";
import type { Problem } from "./problem.js";
import { fixedSplitter, holdOutFor, sampleOf } from "./splits.js";

export interface LaterRowsOptions extends SeedOption, RunOptions {
  /**
   * A loss, or a score whose best is 1.
   * @default accuracy(), or rmse() for a number
   */
  readonly metric?: MetricLike;
}

export interface LaterRowsCheck {
  /** The column of dates. */
  readonly column: string;
  /** The metric's name. */
  readonly metric: string;
  /** The score on a random quarter of the rows, and on the latest quarter. */
  readonly shuffled: number;
  readonly later: number;
  /** Whether the latest rows score worse by more than chance, and by enough to matter. */
  readonly isWorse: boolean;
  /** The problem, with `time` set to the column. */
  readonly problem: Problem;
  /** Both figures, as a sentence. */
  readonly note: Message;
}

/** Fewer later rows cannot show a difference. */
const MIN_LATER_ROWS = 20;
/** A date that many rows lack is that of some event, and not the row's own. */
const MIN_DATED_SHARE = 0.9;
/** The error must be this many times as large to matter. */
const MIN_ERROR_RATIO = 1.1;
const RESAMPLES = 200;
/** A quarter of so many rows shows any difference that matters. */
const MOST_ROWS = 100_000;

function describeScore(metric: string, score: number): string {
  if (metric === "accuracy") return `${(100 * score).toFixed(1)}% accuracy`;
  return `${metric} ${Number(score.toPrecision(4))}`;
}

/** Of several dates, the latest says when a row arose. The others are births and first visits. */
function recordDate({ X, groups }: Problem): Column | undefined {
  const dated = X.columns
    .filter(({ kind }) => kind === "date")
    .map((column) => ({ column, dates: sortedValues(column.values) }))
    .filter(({ dates }) => dates.length >= MIN_DATED_SHARE * X.rowCount)
    .sort((a, b) => b.dates[b.dates.length >> 1] - a.dates[a.dates.length >> 1]);
  return dated.find(({ column }) => laterRowSplits(column.values, [0.75], groups).length > 0)
    ?.column;
}

/**
 * Scores an estimator on the latest rows and on shuffled ones, which takes two fits. It gives
 * nothing where a problem has no dates, has too few rows, or is scored by time already.
 */
export async function checkLaterRows(
  estimator: Estimator,
  problem: Problem,
  { seed, metric, ...run }: LaterRowsOptions = {},
): Promise<LaterRowsCheck | undefined> {
  const dates = problem.time ? undefined : recordDate(problem);
  if (!dates) return undefined;

  const timed = { ...problem, time: { column: dates.name, values: dates.values } };
  const sample = sampleOf(timed, MOST_ROWS, { seed });
  const { X, y, groups } = sample;
  const splits = [{ ...sample, time: undefined }, sample].map((rows) => holdOutFor(rows, { seed }));
  if (splits[1].test.length < MIN_LATER_ROWS) return undefined;

  const scorer = scorerFor(estimator.task, metric);
  const errorOf = (score: number): number => (scorer.higherIsBetter ? 1 - score : score);
  const metrics = { scorer };
  const intervals: Interval[] = [];
  for (const [at, split] of splits.entries()) {
    const onProgress = (done: number): void => run.onProgress?.((at + done) / splits.length);
    const cv = fixedSplitter([split], y);
    const result = await crossValidate(estimator, X, y, {
      ...run,
      onProgress,
      cv,
      groups,
      metrics,
    });
    intervals.push((await confidenceIntervals(result, { seed, nResamples: RESAMPLES })).scorer);
  }
  const [shuffled, later] = intervals;
  const areApart = later.high < shuffled.low || later.low > shuffled.high;
  const isWorse =
    areApart && errorOf(later.estimate) > MIN_ERROR_RATIO * errorOf(shuffled.estimate);
  const figures = `The latest rows by ${show(dates.name)} give ${describeScore(scorer.name, later.estimate)}, and shuffled rows ${describeScore(scorer.name, shuffled.estimate)}.`;
  return {
    column: dates.name,
    metric: scorer.name,
    shuffled: shuffled.estimate,
    later: later.estimate,
    isWorse,
    problem: timed,
    note: message`${figures}${isWorse ? " The data changes over time, so only later rows show what to expect." : ""}`,
  };
}
