// A report on finding one class of two.
import { precisionRecallCurve } from "@sepal/eval";
import { METRIC_TITLES, metricsFor } from "../../tasks/classification/metrics.js";
import { count } from "../../terminal/output.js";
import { shuffledControl } from "../analysis/control.js";
import {
  always,
  answeredOf,
  countsOf,
  differenceOf,
  rangedCountsOf,
  type Sought,
} from "../analysis/scoring.js";
import { aside, type Block, type Cell, table } from "../blocks.js";
import type { Control, Counts, Difference, Interval, RangedCounts } from "../figures.js";
import { capital, counted, fixed, percent, span, whole } from "../format.js";
import type { Context, Progress } from "../input/input.js";
import type { Report } from "../report.js";
import { classWords, followUpAdvice } from "./positive-class.js";
import type { ReportTask } from "./report-task.js";

export interface TwoClassFigures extends RangedCounts {
  readonly positives: number;
  readonly rocAuc: number;
  readonly averagePrecision: number;
  /** Flagging every row, and how far the model is above that in `gainMetric`. */
  readonly baseline: Counts;
  readonly gain: Difference;
  readonly gainMetric: "f1" | "f2";
  readonly curve: { readonly recall: number; readonly precision: number }[];
  readonly control: Control;
}

type TwoClassReport = Report<TwoClassFigures>;

/** Whole rows of the table, so that every figure beside them follows from them. */
interface InRows {
  readonly found: number;
  readonly alarms: number;
  readonly ranges?: { readonly found: Interval; readonly alarms: Interval };
}

const CURVE_STEPS = 100;

/** The precision at the highest threshold that reaches each step of recall. */
function curveOf(truth: boolean[], scores: readonly number[]): TwoClassFigures["curve"] {
  const { precision, recall } = precisionRecallCurve(truth, scores, { positive: true });
  const points = new Set<number>();
  for (let step = 1; step <= CURVE_STEPS; step++) {
    points.add(recall.findLastIndex((reached) => reached >= step / CURVE_STEPS));
  }
  return [...points].map((at) => ({ recall: recall[at], precision: precision[at] }));
}

async function figures(context: Context, onProgress: Progress): Promise<TwoClassFigures> {
  const { input, tested, seed, basis } = context;
  const sought = { ...input.about, seed } as Sought;
  const { positive } = sought;
  const answered = answeredOf(context);
  const flagAll = always(answered, positive);
  const truth = answered.truth.map((label) => label === positive);
  const gainMetric = basis.metric === "f2" ? "f2" : "f1";
  return {
    positives: context.scoredRows.filter((row) => input.labels[row] === positive).length,
    ...(await rangedCountsOf(sought, answered, onProgress)),
    rocAuc: metricsFor(true).rocAuc(truth, tested.scores),
    averagePrecision: metricsFor(true).averagePrecision(truth, tested.scores),
    baseline: countsOf(sought, flagAll),
    gain: await differenceOf(answered, flagAll, metricsFor(positive)[gainMetric], seed),
    gainMetric,
    curve: curveOf(truth, tested.scores),
    control: context.control ?? shuffledControl(context),
  };
}

function inRows(
  { honest: { rows, positives } }: TwoClassReport,
  rates: Counts | RangedCounts,
): InRows {
  const found = (recall: number): number => Math.round(recall * positives);
  const alarms = (specificity: number): number =>
    Math.round((1 - specificity) * (rows - positives));
  const counts = { found: found(rates.recall), alarms: alarms(rates.specificity) };
  if (!("intervals" in rates)) return counts;
  const { recall, specificity } = rates.intervals;
  const ranges: InRows["ranges"] = {
    found: [found(recall[0]), found(recall[1])],
    alarms: [alarms(specificity[1]), alarms(specificity[0])],
  };
  return { ...counts, ranges };
}

function roughly(rows: number): string {
  return rows === 0 ? "next to none" : `about ${whole(rows)}`;
}

function headline(report: TwoClassReport): string {
  const { honest, about } = report;
  const { rows, positives } = honest;
  const { found, alarms, ranges } = inRows(report, honest);
  const byChance = Math.round(((found + alarms) * positives) / rows);
  return `The model finds ${roughly(found)} of the ${counted(positives, about.positiveNoun)} (likely ${span(ranges?.found as Interval, whole)}) and wrongly flags ${roughly(alarms)} of the ${whole(rows - positives)} others; as many flags at random would find ${roughly(byChance)}.`;
}

function contenders({
  honest,
  earlier,
  about,
}: TwoClassReport): { name: string; estimate: Counts | RangedCounts }[] {
  return [
    { name: "This model", estimate: honest },
    ...(earlier ? [earlier] : []),
    { name: `Flag every ${about.rowNoun[0]}`, estimate: honest.baseline },
  ];
}

function comparison(report: TwoClassReport): Block {
  const { rows, positives } = report.honest;
  const all = contenders(report);
  const counts = all.map(({ estimate }) => inRows(report, estimate));
  const ranged = (key: "found" | "alarms"): Cell[] =>
    counts.map((own) => ({
      text: whole(own[key]),
      note: own.ranges && span(own.ranges[key], whole),
    }));
  const view = {
    header: ["", ...all.map(({ name }) => name)],
    rows: [
      [`Found, of ${whole(positives)}`, ...ranged("found")],
      [`False alarms, of ${whole(rows - positives)}`, ...ranged("alarms")],
      ["Flags in all", ...counts.map(({ found, alarms }) => whole(found + alarms))],
      [
        "Flags that are right",
        ...counts.map(({ found, alarms }) =>
          found + alarms > 0 ? percent(found / (found + alarms)) : "–",
        ),
      ],
    ],
  };
  return [table(view, "answer"), report.earlier && aside(report.earlier.description)];
}

function gainText({ honest: { gain, gainMetric }, about }: TwoClassReport): string {
  const { first, second, value, interval } = gain;
  const own = `Its ${METRIC_TITLES[gainMetric]} of ${fixed(first, 2)}`;
  const rival = `flagging every ${about.rowNoun[0]} (${fixed(second, 2)})`;
  if (interval[0] > 0) return `${own} is clearly better than ${rival}.`;
  if (interval[1] < 0) return `${own} is clearly worse than ${rival}.`;
  if (value > 0)
    return `${own} is above that of ${rival}, but by no more than chance could explain.`;
  return `${own} is no better than ${rival}.`;
}

function controlText({ honest: { control, rows }, about }: TwoClassReport): string {
  const { real, shuffled, pValue, splits } = control;
  const asGood = shuffled.filter((score) => score >= real).length;
  const sample = control.rows < rows ? ` of ${counted(control.rows, about.rowNoun)}` : "";
  const again =
    splits > 0
      ? `, and the model chosen again on ${splits} folds each time`
      : " against the scores";
  return `As a control, the labels${sample} were shuffled ${shuffled.length} times${again}. The true labels give a ROC AUC of ${fixed(real, 2)}, where guessing gives 0.50. ${asGood === 0 ? "No shuffle" : count(asGood, "shuffle")} did as well (p = ${fixed(pValue)}).`;
}

function metrics(report: TwoClassReport): Block {
  const { honest, about } = report;
  const { tp, fp, fn, tn, rows, positives } = honest;
  const all = contenders(report);
  const [tested, overall] = [(tp + fn) / (tp + fp + fn + tn), positives / rows].map(percent);
  const shift =
    tested === overall
      ? ""
      : ` ${capital(about.positiveNoun[1])} are ${tested} of the test rows and ${overall} of the table, so precision here differs a little from the share of right flags in the answer.`;
  return [
    `Precision is the share of flags that are right, and recall the share of ${about.positiveNoun[1]} found. F1 weighs the two equally, and F2 gives recall more weight.${shift}`,
    table({
      header: ["", ...all.map(({ name }) => name)],
      rows: (["precision", "recall", "f1", "f2"] as const).map((name) => [
        capital(METRIC_TITLES[name]),
        ...all.map(({ estimate }) => ({
          text: fixed(estimate[name], 2),
          note:
            "intervals" in estimate
              ? span(estimate.intervals[name], (end) => fixed(end, 2))
              : undefined,
        })),
      ]),
    }),
    `${gainText(report)} Over all thresholds, ROC AUC is ${fixed(honest.rocAuc)} and average precision is ${fixed(honest.averagePrecision)}.`,
    controlText(report),
  ];
}

export const TWO_CLASSES: ReportTask<TwoClassFigures> = {
  figures,
  words: classWords,
  headline,
  // A control on a sample can miss a weak signal that the whole table shows beyond doubt.
  beatsChance: ({ honest: { control, level, rows, intervals, baseline } }) =>
    control.pValue <= 1 - level ||
    (control.rows < rows && intervals.precision[0] > baseline.precision),
  comparison,
  advice: followUpAdvice,
  metrics,
};
