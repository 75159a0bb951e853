// The honest estimate and its control, in words and tables.
import { show } from "@sepal/linalg";
import { count } from "../../terminal/output.js";
import { METRIC_TITLES } from "../metric-names.js";
import type { Report } from "../report.js";
import { beatsChance, laterRowsText } from "./answer.js";
import { capital, counted, fixed, percent, type View, whole } from "./format.js";

export function honestText({ honest, about, earlier }: Report): string[] {
  const { rows, splits, innerSplits, metric, precision, recall, f1, f2, rocAuc, averagePrecision } =
    honest;
  const inner =
    innerSplits === 1 ? "a part held back from those rows" : `${innerSplits} folds of those rows`;
  const same = earlier ? ", the same as in the replay" : "";
  const { isGrouped, time, laterRows } = honest;
  const drawing = [
    time !== null && ` Each tests on later rows than it trains on, by ${show(time)}.`,
    isGrouped && " Rows that belong together stay on one side.",
  ]
    .filter(Boolean)
    .join("");
  return [
    `There are ${count(splits, "split")} of ${counted(rows, about.rowNoun)}${same}.${drawing} In each, filling in missing values, any selection or scaling of features, and choosing the model use the training rows alone: the candidates compete by ${METRIC_TITLES[metric]} on ${inner}, and the winner flags each test row that it scores above one half.`,
    `That gives precision ${fixed(precision)}, recall ${fixed(recall)}, F1 ${fixed(f1)} and F2 ${fixed(f2)}. Over all thresholds, with the scores of every split pooled, ROC AUC is ${fixed(rocAuc)} and average precision is ${fixed(averagePrecision)}.`,
    ...(laterRows && !laterRows.isWorse ? [laterRowsText(laterRows)] : []),
  ];
}

export function candidatesText({ honest: { model, candidates, splits } }: Report): string {
  const won = candidates.find(({ name }) => name === model)?.timesChosen ?? 0;
  const doubt =
    2 * won < splits
      ? " The choice varies with the rows, so the estimate is of the search more than of that one model."
      : "";
  return `The report names the candidate that won most often: ${model}, in ${percent(won / splits)} of the splits.${doubt}`;
}

export function candidatesView({ honest: { candidates, splits } }: Report): View {
  return {
    header: ["Candidate", "Splits won"],
    rows: candidates.map(({ name, timesChosen }) => [
      capital(name),
      { text: percent(timesChosen / splits), bar: timesChosen / splits },
    ]),
  };
}

export function confusionCaption({
  honest: { tp, fp, fn, tn, rows, positives },
  about,
}: Report): string {
  const total = tp + fp + fn + tn;
  const repeats =
    total > rows
      ? ` A ${about.rowNoun[0]} is tested in several splits, so the intervals resample ${about.rowNoun[1]}, not predictions.`
      : "";
  const [tested, overall] = [(tp + fn) / total, positives / rows].map(percent);
  const shares =
    tested === overall
      ? ""
      : ` ${capital(about.positiveNoun[1])} are ${tested} of the test rows and ${overall} of the table, which shifts precision a little.`;
  return `All ${whole(total)} predictions.${repeats}${shares}`;
}

export function confusionView({ honest: { tp, fp, fn, tn }, about }: Report): View {
  return {
    header: ["", "Flagged", "Not flagged"],
    rows: [
      [
        capital(about.positiveNoun[1]),
        { text: whole(tp), note: "found" },
        { text: whole(fn), note: "missed" },
      ],
      [
        "Others",
        { text: whole(fp), note: "false alarms" },
        { text: whole(tn), note: "left alone" },
      ],
    ],
  };
}

export function controlText({ honest, about }: Report): string {
  const { real, shuffled, pValue, rows, splits } = honest.control;
  const mean = shuffled.reduce((sum, score) => sum + score) / shuffled.length;
  const asGood = shuffled.filter((score) => score >= real).length;
  const sample = rows < honest.rows ? ` of a sample of ${counted(rows, about.rowNoun)}` : "";
  const verdict = beatsChance(honest)
    ? "so the columns do say something about the label"
    : `so ${sample && "on this sample "}the result cannot be told from chance`;
  return `The whole search was repeated on ${splits} folds${sample}, with the labels shuffled ${shuffled.length} times. Its ROC AUC within a fold averaged ${fixed(mean, 2)}, where guessing gives 0.50, against ${fixed(real, 2)} with the true labels. ${asGood === 0 ? "No shuffle" : count(asGood, "shuffle")} did as well (p = ${fixed(pValue)}), ${verdict}.`;
}
