// The answer in words. Each sentence is chosen by the result, and holds whichever way that went.

import { show } from "@sepal/linalg";
import { count } from "../../terminal/output.js";
import { METRIC_TITLES } from "../metric-names.js";
import type { Counts, Estimate, Honest, Report } from "../report.js";
import {
  type Cell,
  capital,
  counted,
  fixed,
  listed,
  percent,
  span,
  type View,
  whole,
} from "./format.js";

export const FICTION = "This is a fictional firm. Its people and all its figures are invented.";

/** Below this, one case moves a score by several points. */
const FEW_CASES = 30;

type Measure = keyof Estimate["intervals"];

/** A rate as rows of the table that it was scored on: positives found, or false alarms. */
function inRows(
  { rows, positives }: Honest,
  measure: "recall" | "specificity",
  rate: number,
): number {
  return measure === "recall" ? rate * positives : (1 - rate) * (rows - positives);
}

export function beatsChance({ control, level }: Honest): boolean {
  return control.pValue <= 1 - level;
}

function roughly(rows: number): string {
  if (rows === 0) return "none";
  return rows < 0.5 ? "almost none" : `about ${whole(rows)}`;
}

export function headline({ honest, about }: Report): string {
  const found = inRows(honest, "recall", honest.recall);
  const alarms = inRows(honest, "specificity", honest.specificity);
  return `The model finds ${roughly(found)} of the ${counted(honest.positives, about.positiveNoun)}, and wrongly flags ${roughly(alarms)} of the ${whole(honest.rows - honest.positives)} others.`;
}

function againstBaseline({ honest, about }: Report): string {
  const { first, second, value, interval } = honest.gain;
  const scores = `Its ${METRIC_TITLES[honest.metric]} of ${fixed(first, 2)}`;
  const rival = `flagging every ${about.rowNoun[0]} (${fixed(second, 2)})`;
  if (interval[0] > 0) return `${scores} is clearly better than ${rival}.`;
  if (interval[1] < 0) return `${scores} is clearly worse than ${rival}.`;
  if (value > 0)
    return `${scores} is above that of ${rival}, but by no more than chance could explain.`;
  return `${scores} is no better than ${rival}.`;
}

export function modelText({ honest: { model, candidates, metric } }: Report): string {
  return `Chosen by ${METRIC_TITLES[metric]} from ${candidates.length} candidates: ${model}.`;
}

export function answerText(report: Report): string[] {
  const { honest, about, data } = report;
  const { tp, fp, precision, splits, rows } = honest;
  const flags =
    tp + fp === 0 ? "It raised no flag at all." : `Of its flags, ${percent(precision)} are right.`;
  const rest = data.kept - rows;
  const outside =
    rest > 0
      ? ` They leave out ${counted(rest, about.rowNoun)} with ${rest === data.unlabelled ? "no label" : "none of the replay's features"}.`
      : "";
  return [
    `${flags} ${againstBaseline(report)}`,
    `The figures come from choosing the model afresh on each of ${count(splits, "split")}, and testing it on ${honest.time === null ? "" : "later "}${about.rowNoun[1]} that it had not seen.${outside}`,
  ];
}

/** The audit's findings that make the estimate wrong for as long as they stand, one for each kind. */
function standingFindings({ data, about }: Report): string[] {
  const open = data.audit.filter(({ isResolved }) => !isResolved);
  const used = new Set(data.columns.filter(({ leftOut }) => !leftOut).map(({ name }) => name));
  const [leaking, incomplete] = ["leaking-column", "leaking-gaps"].map((wanted) =>
    open.flatMap(({ kind, columns }) =>
      kind === wanted ? columns.filter((name) => used.has(name)).map(show) : [],
    ),
  );
  return [
    leaking.length > 0 &&
      `${show(about.target)} can be read almost exactly from ${listed(leaking)}. If that would not be known in advance, these figures are too good: leave it out with --drop.`,
    incomplete.length > 0 &&
      `Missing values in ${listed(incomplete)} often give the label away. If that comes from how the table was compiled, these figures are too good.`,
  ].filter((text) => typeof text === "string");
}

export function laterRowsText({
  column,
  later,
  shuffled,
}: NonNullable<Honest["laterRows"]>): string {
  return `A trial model has a ROC AUC of ${fixed(later, 2)} on the latest rows by ${show(column)}, and ${fixed(shuffled, 2)} on shuffled rows.`;
}

/** What a reader must know before believing the answer. */
export function cautions(report: Report): string[] {
  const { honest, about } = report;
  const found = standingFindings(report);
  if (honest.laterRows?.isWorse) {
    found.push(
      `The data changes over time. ${laterRowsText(honest.laterRows)} So every figure here is for later rows than the model learnt from.`,
    );
  }
  // A control on a sample can miss a weak signal that the whole table shows beyond doubt.
  const isShownAnyway =
    honest.control.rows < honest.rows && honest.intervals.precision[0] > honest.baseline.precision;
  if (!beatsChance(honest) && !isShownAnyway) {
    found.push(
      `With the labels shuffled, the same search did as well too often to rule out chance (p = ${fixed(honest.control.pValue, 2)}).`,
    );
  }
  const negatives = honest.rows - honest.positives;
  if (honest.metric === "accuracy" && honest.accuracy <= negatives / honest.rows) {
    found.push(`Flagging no ${about.rowNoun[0]} at all would be at least as accurate.`);
  }
  return found;
}

/** How far the figures can be relied on, where nothing is wrong with them. */
export function reservations({ honest, about }: Report): string {
  const few = Math.min(honest.positives, honest.rows - honest.positives);
  const who = few === honest.positives ? counted(few, about.positiveNoun) : count(few, "other");
  return [
    `Ranges are ${percent(honest.level)} intervals.`,
    few < FEW_CASES && `With only ${who}, every figure is rough.`,
    honest.isInformed &&
      `The candidates were listed after a look at ${about.isFictional ? "the table that this one imitates" : "this table"}, so even these figures lean optimistic.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** The estimates that the answer sets side by side. */
export function contenders({
  honest,
  earlier,
  about,
}: Report): { name: string; estimate: Counts | Estimate }[] {
  return [
    { name: "This model", estimate: honest },
    ...(earlier ? [earlier] : []),
    { name: `Flag every ${about.rowNoun[0]}`, estimate: honest.baseline },
  ];
}

export function answerView(report: Report): View {
  const { honest } = report;
  const all = contenders(report);
  const row = (
    title: string,
    measure: Measure,
    digits: number,
    convert = (rate: number): number => rate,
  ): Cell[] => [
    title,
    ...all.map(({ estimate }) => {
      const text = fixed(convert(estimate[measure]), digits);
      if (!("intervals" in estimate)) return text;
      const ends = estimate.intervals[measure].map(convert);
      return {
        text,
        note: span([Math.min(...ends), Math.max(...ends)], (end) => fixed(end, digits)),
      };
    }),
  ];
  const rowsRow = (title: string, of: number, measure: "recall" | "specificity"): Cell[] =>
    row(`${title}, of ${whole(of)}`, measure, 0, (rate) => inRows(honest, measure, rate));
  return {
    header: ["", ...all.map(({ name }) => name)],
    rows: [
      rowsRow("Found", honest.positives, "recall"),
      rowsRow("False alarms", honest.rows - honest.positives, "specificity"),
      ...(["precision", "recall", "f1", "f2"] as const).map((name) =>
        row(capital(METRIC_TITLES[name]), name, 2),
      ),
    ],
  };
}

export function glossary({ about, earlier }: Report): string {
  return `Precision is the share of flags that are right. Recall is the share of ${about.positiveNoun[1]} found. F1 weighs the two equally, and F2 gives recall more weight.${earlier ? ` ${earlier.description}` : ""}`;
}
