// A report on predicting a number.
import { mae, r2, rmse } from "@sepal/eval";
import { amount } from "../../render/numbers.js";
import { binsOf } from "../analysis/bins.js";
import { atMost } from "../analysis/samples.js";
import { always, answeredOf, differenceOf, rangedOf } from "../analysis/scoring.js";
import { meanOf, quantileOf } from "../analysis/summaries.js";
import { type Block, drawn, figure, lead, pair, table } from "../blocks.js";
import type { Difference, Ranged } from "../figures.js";
import { fixed, mayBeYear, span } from "../format.js";
import type { Context, Progress } from "../input/input.js";
import { errorChart } from "../page/charts.js";
import type { About, Report } from "../report.js";
import type { ReportTask, Words } from "./report-task.js";

/** The distances from the truth that half of the answers, and nine in ten, stay within. */
interface Errors {
  readonly half: number;
  readonly nineInTen: number;
}

export interface NumberFigures {
  readonly scores: Record<"mae" | "rmse" | "r2", Ranged>;
  readonly errors: Errors;
  /** Always answering the median, which no other one answer beats in mean error. */
  readonly baseline: Errors & { readonly answer: number };
  /** Its mean error, less the model's. */
  readonly gain: Difference;
  /** By the size of the prediction, rising. */
  readonly bySize: (Errors & {
    readonly low: number;
    readonly high: number;
    readonly mean: number;
  })[];
  /** A sample. */
  readonly points: readonly { readonly predicted: number; readonly actual: number }[];
}

type NumberReport = Report<NumberFigures>;

const MAX_POINTS = 600;
/** More digits would claim more than the model knows. */
const DIGITS = 3;

function errorsOf(distances: readonly number[]): Errors {
  const sorted = Float64Array.from(distances).sort();
  return { half: quantileOf(sorted, 0.5), nineInTen: quantileOf(sorted, 0.9) };
}

async function figures(context: Context, onProgress: Progress): Promise<NumberFigures> {
  const {
    tested: { scores },
    seed,
  } = context;
  const answered = answeredOf(context);
  const truth = answered.truth as number[];
  const answer = quantileOf(Float64Array.from(truth).sort(), 0.5);
  const distances = truth.map((value, at) => Math.abs(value - scores[at]));
  const sizes = binsOf({ name: "", kind: "number", values: Float64Array.from(scores) }, scores);
  return {
    scores: await rangedOf(answered, { mae: mae(), rmse: rmse(), r2: r2() }, seed, onProgress),
    errors: errorsOf(distances),
    baseline: { answer, ...errorsOf(truth.map((value) => Math.abs(value - answer))) },
    gain: await differenceOf(always(answered, answer), answered, mae(), seed),
    bySize: sizes.map(({ places }) => ({
      low: scores[places[0]],
      high: scores[places[places.length - 1]],
      mean: meanOf(places, (at) => distances[at]),
      ...errorsOf(places.map((at) => distances[at])),
    })),
    points: atMost([...truth.keys()], MAX_POINTS, seed).map((at) => ({
      predicted: scores[at],
      actual: truth[at],
    })),
  };
}

function words(about: About): Words {
  const format = (value: number): string =>
    !about.unit && mayBeYear(value)
      ? value.toFixed(0)
      : amount(Number(value.toPrecision(DIGITS)), about);
  return {
    meanLabel: `the average ${about.target}`,
    answer: "the prediction",
    score: `Predicted ${about.target}`,
    error: "Off on average by",
    formatMean: format,
    formatScore: format,
  };
}

function headline({ honest: { scores, baseline, gain }, about }: NumberReport): string {
  const { formatMean: format } = words(about);
  return `The model's ${about.target} is off by about ${format(scores.mae.value)} on average (likely ${span(scores.mae.interval, format)}); always answering the typical ${format(baseline.answer)} is off by ${format(gain.first)}.`;
}

function comparison({ honest: { scores, errors, baseline, gain }, about }: NumberReport): Block {
  const { formatMean: format, error } = words(about);
  const rows = [
    [
      error,
      { text: format(scores.mae.value), note: span(scores.mae.interval, format) },
      format(gain.first),
    ],
    ["Half of the answers are within", format(errors.half), format(baseline.half)],
    ["Nine in ten are within", format(errors.nineInTen), format(baseline.nineInTen)],
  ];
  return table({ header: ["", "This model", `Always ${format(baseline.answer)}`], rows }, "answer");
}

function advice({ honest: { errors, bySize, points }, about }: NumberReport): Block {
  const { formatMean: format, score } = words(about);
  const worst = bySize.reduce((a, b) => (b.nineInTen > a.nineInTen ? b : a), bySize[0]);
  const where =
    bySize.length > 1
      ? ` It is worst where it predicts ${span([worst.low, worst.high], format)}: there, allow ${format(worst.nineInTen)}.`
      : "";
  return [
    lead(
      `Allow ${format(errors.nineInTen)} either way, and you will be right nine times in ten.${where}`,
    ),
    pair(
      figure(
        "Predicted against true.",
        "The nearer the line, the better the answer.",
        drawn(() => errorChart(points, about.target)),
      ),
      table({
        header: [score, "Half are within", "Nine in ten are within"],
        rows: bySize.map(({ low, high, half, nineInTen }) => [
          span([low, high], format),
          format(half),
          { text: format(nineInTen), bar: nineInTen / worst.nineInTen || 0 },
        ]),
      }),
    ),
  ];
}

function metrics({ honest: { scores }, about }: NumberReport): Block {
  const { formatMean: format } = words(about);
  const row = (
    title: string,
    { value, interval }: Ranged,
    show: (value: number) => string,
  ): string[] => [title, show(value), span(interval, show)];
  return [
    `MAE is the mean distance from the truth, and RMSE counts large misses for more. R² is the share of the variation in ${about.target} that the model accounts for.`,
    table({
      header: ["", "This model", "Likely range"],
      rows: [
        row("MAE", scores.mae, format),
        row("RMSE", scores.rmse, format),
        row("R²", scores.r2, fixed),
      ],
    }),
  ];
}

export const NUMBER: ReportTask<NumberFigures> = {
  figures,
  words,
  headline,
  beatsChance: ({ honest }) => honest.gain.interval[0] > 0,
  comparison,
  advice,
  metrics,
};
