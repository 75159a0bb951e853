// A report on telling several classes apart.
import { accuracy, balancedAccuracy, confusionMatrix, f1 } from "@sepal/eval";
import type { Label } from "@sepal/models";
import { classSizes, commonestFirst } from "../../tasks/classification/labels.js";
import { always, answeredOf, differenceOf, rangedOf } from "../analysis/scoring.js";
import { meanOf } from "../analysis/summaries.js";
import { aside, type Block, heading, lead, table } from "../blocks.js";
import type { Difference, Ranged } from "../figures.js";
import { cellText, counted, fixed, percent, span, whole } from "../format.js";
import type { Context, Progress } from "../input/input.js";
import type { Report } from "../report.js";
import { classWords, followUpAdvice } from "./positive-class.js";
import type { ReportTask } from "./report-task.js";

export interface ManyClassFigures {
  readonly scores: Record<keyof typeof TITLES, Ranged>;
  /** Accuracy, less that of always answering the first of `classes`. */
  readonly gain: Difference;
  /** The commonest first. */
  readonly classes: {
    readonly label: Label;
    readonly rows: number;
    /** Null if no row of it was tested. */
    readonly recall: number | null;
    readonly mistakenFor: { readonly label: Label; readonly share: number } | null;
  }[];
  /** The share of the rows for which the model is at least so sure, and its accuracy on them. */
  readonly confidence: {
    readonly least: number;
    readonly share: number;
    readonly accuracy: number;
  }[];
}

type ManyClassReport = Report<ManyClassFigures>;

const TITLES = { accuracy: "Accuracy", balancedAccuracy: "Balanced accuracy", macroF1: "Macro F1" };
const CONFIDENCES = [0.99, 0.9, 0.8, 0.6, 0];
const ADVISED_CONFIDENCE = 0.9;
/** A rule for fewer of the rows is not worth having. */
const LEAST_SHARE = 0.05;
const SHOWN_CLASSES = 20;

async function figures(context: Context, onProgress: Progress): Promise<ManyClassFigures> {
  const { input, tested, seed, scoredRows } = context;
  const answered = answeredOf(context);
  const { truth, predicted } = answered;
  const y = scoredRows.map((row) => input.labels[row] as Label);
  const [present, sizes] = [commonestFirst(y), classSizes(y)];
  const all = [...new Set([...present, ...predicted])];
  const { counts } = confusionMatrix(truth, predicted, { classes: all });
  const classes = present.map((label, code) => {
    const total = counts[code].reduce((sum, size) => sum + size, 0);
    const wrong = Array.from(counts[code], (size, other) => (other === code ? 0 : size));
    const most = Math.max(...wrong);
    return {
      label,
      rows: sizes.get(label) as number,
      recall: total > 0 ? counts[code][code] / total : null,
      mistakenFor: most > 0 ? { label: all[wrong.indexOf(most)], share: most / total } : null,
    };
  });
  const confidence = CONFIDENCES.map((least) => {
    const places = [...truth.keys()].filter((at) => tested.confidences[at] >= least);
    const right = meanOf(places, (at) => Number(truth[at] === predicted[at]));
    return { least, share: places.length / truth.length, accuracy: right };
  }).filter(({ share }) => share >= LEAST_SHARE);
  const metrics = {
    accuracy: accuracy(),
    balancedAccuracy: balancedAccuracy(),
    macroF1: f1({ average: "macro" }),
  };
  return {
    scores: await rangedOf(answered, metrics, seed, onProgress),
    gain: await differenceOf(answered, always(answered, present[0]), metrics.accuracy, seed),
    classes,
    confidence,
  };
}

function headline({ honest: { scores, gain, classes }, about }: ManyClassReport): string {
  const { value, interval } = scores.accuracy;
  return `The model gives the right ${about.target} for about ${percent(value)} of the ${about.rowNoun[1]} (likely ${span(interval, percent)}); always answering ${cellText(classes[0].label)}, the commonest, is right for ${percent(gain.second)}.`;
}

function comparison({ honest: { classes }, about }: ManyClassReport): Block {
  const rows = classes
    .slice(0, SHOWN_CLASSES)
    .map(({ label, rows, recall, mistakenFor }) => [
      cellText(label),
      whole(rows),
      recall === null ? "–" : { text: percent(recall), bar: recall },
      mistakenFor
        ? { text: cellText(mistakenFor.label), note: `${percent(mistakenFor.share)} of them` }
        : "",
    ]);
  return [
    table(
      {
        header: [`True ${about.target}`, "Rows", "Answered rightly", "Most often mistaken for"],
        rows,
      },
      "grid",
    ),
    classes.length > SHOWN_CLASSES &&
      aside(`These are the ${SHOWN_CLASSES} commonest of ${whole(classes.length)}.`),
  ];
}

function advice(report: ManyClassReport): Block {
  const { honest, about } = report;
  const advised = honest.confidence.find(({ least }) => least <= ADVISED_CONFIDENCE);
  const rest = advised && advised.share < 1 ? " Have a person check the rest." : "";
  return [
    lead(
      advised && advised.least > 0
        ? `Take its answer where it is at least ${percent(advised.least)} sure: that is ${percent(advised.share)} of the ${about.rowNoun[1]}, and it is right for ${percent(advised.accuracy)} of those.${rest}`
        : "The model is seldom sure of its answer, so treat each as a hint for a person to check.",
    ),
    table({
      header: [
        "Where the model is",
        `Of ${counted(honest.rows, about.rowNoun)}`,
        "It is right for",
      ],
      rows: honest.confidence.map(({ least, share, accuracy }) => [
        least > 0 ? `at least ${percent(least)} sure` : "sure or not",
        { text: percent(share), bar: share },
        percent(accuracy),
      ]),
    }),
    heading(`To find the ${about.positiveNoun[1]}`),
    followUpAdvice(report),
  ];
}

function metrics({ honest: { scores } }: ManyClassReport): Block {
  const rows = (Object.keys(TITLES) as (keyof typeof TITLES)[]).map((name) => [
    TITLES[name],
    fixed(scores[name].value),
    span(scores[name].interval, fixed),
  ]);
  return [
    "Accuracy is the share of right answers. The other two count every class equally, however rare.",
    table({ header: ["", "This model", "Likely range"], rows }),
  ];
}

export const MANY_CLASSES: ReportTask<ManyClassFigures> = {
  figures,
  words: classWords,
  headline,
  beatsChance: ({ honest }) => honest.gain.interval[0] > 0,
  comparison,
  advice,
  metrics,
};
