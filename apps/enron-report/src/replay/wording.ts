// The replayed study and its shortcuts, in words and tables.
import { count } from "@sepal/cli";
import {
  type Cell,
  capital,
  counted,
  type FeatureRanking,
  fixed,
  listed,
  type Report,
  signed,
  span,
  type View,
  whole,
} from "@sepal/cli/report";
import { MODELS, type ModelKind, type Options } from "../study/published-models.js";
import type { PrecisionRecall, ReplayedStudy, Run, Shortcut } from "./results.js";

/** The published figures have this many decimals. */
const PUBLISHED_DIGITS = 5;

const SOURCE =
  "The study is a published solution to the final project of Udacity's Intro to Machine Learning (github.com/udacity/ud120-projects).";

const SCALINGS = {
  none: "not scaled",
  "whole-table": "scaled on the whole table before splitting",
  "in-fold": "scaled on each split's training rows",
};

function optionsText(options: Options): string {
  return Object.entries(options)
    .map(([name, value]) => `${name} ${value}`)
    .join(", ");
}

function modelTitle(model: ModelKind): string {
  return MODELS[model].title;
}

export function replayTitle({ isPublished }: ReplayedStudy): string {
  return isPublished ? "The published study" : "The Enron study's steps";
}

function matches({ published, ...run }: Run): boolean {
  return (["precision", "recall"] as const).every(
    (name) => published?.[name].toFixed(PUBLISHED_DIGITS) === run[name].toFixed(PUBLISHED_DIGITS),
  );
}

export function chosenText(
  replay: readonly Run[],
  { chosen, isPublished }: ReplayedStudy,
): string[] {
  const compared = replay.filter(({ published }) => published);
  const same = compared.filter(matches).length;
  return [
    isPublished
      ? `${SOURCE} We ran its steps again, and ${same} of its ${compared.length} runs ${same === 1 ? "matches" : "match"} to the last digit.`
      : "We took the steps of an earlier study of Enron, shortcuts and all, on this firm.",
    `It settled on ${modelTitle(chosen.model)}. Precision is the share of flags that are right, and recall the share of persons of interest found. F1 weighs the two equally, and its best is 1.`,
  ];
}

export function replayText(
  { honest, about }: Report,
  { chosen, isPublished }: ReplayedStudy,
): string[] {
  const method = `Missing values become 0, and the ${counted(honest.rows, about.rowNoun)} with any of the chosen features are split ${count(honest.splits, "time")} into training and test rows. Each score comes from the counts of all ${whole(chosen.tp + chosen.fp + chosen.fn + chosen.tn)} predictions.`;
  const doubt =
    "Trees and their ensembles depend on random draws, which differ between libraries. The other models can match only on the study's own splits.";
  return isPublished ? [method, doubt] : [method];
}

export function runsIn(replay: readonly Run[], title: string): Run[] {
  return replay.filter(({ group }) => group === title);
}

export function groupCaption([{ features, scaling }]: readonly Run[]): string {
  return `On ${listed(features)}, ${SCALINGS[scaling]}.`;
}

export function runsView(runs: readonly Run[]): View {
  const hasPublished = runs.some(({ published }) => published);
  const cell = (run: Run, name: keyof PrecisionRecall): Cell => {
    const ours = fixed(run[name], PUBLISHED_DIGITS);
    if (!run.published) return hasPublished ? `ours ${ours}` : ours;
    return {
      text: `ours ${ours}`,
      note: `published ${fixed(run.published[name], PUBLISHED_DIGITS)}`,
    };
  };
  return {
    header: ["Model", "Precision", "Recall", hasPublished ? "Our F1" : "F1"],
    rows: runs.map((run) => [
      {
        text: `${capital(modelTitle(run.model))}${matches(run) ? " ✓ matches" : ""}`,
        note: optionsText(run.options),
      },
      cell(run, "precision"),
      cell(run, "recall"),
      fixed(run.f1),
    ]),
  };
}

export function gridsText({ grids }: ReplayedStudy): string {
  const titles = (sign: number): string[] =>
    grids
      .filter(({ byF1, byAccuracy }) => Math.sign(byF1.recall - byAccuracy.recall) === sign)
      .map(({ model }) => modelTitle(model));
  const [raised, same, lowered] = [1, 0, -1].map(titles);
  const changes = [
    raised.length > 0 && `raises it for ${listed(raised)}`,
    lowered.length > 0 && `lowers it for ${listed(lowered)}`,
    same.length > 0 && `leaves it as it was for ${listed(same)}`,
  ].filter(Boolean);
  const verdict =
    raised.length === 0
      ? "Not here."
      : raised.length === grids.length
        ? "Yes."
        : "Only for some models.";
  return `Did tuning for accuracy hurt recall? ${verdict} Choosing by F1 instead ${changes.join("; ")}. Winners are scored on splits that include the rows they were tuned on, as in the study.`;
}

export function gridView({ byAccuracy, byF1, published }: ReplayedStudy["grids"][number]): View {
  const row = (
    title: string,
    winner: PrecisionRecall & { options: Options; ties?: number },
  ): Cell[] => {
    const { options, ties = 1, precision, recall } = winner;
    const text = ties > 1 ? `${title} (first of ${whole(ties)} that tie)` : title;
    return [{ text, note: optionsText(options) }, fixed(precision), fixed(recall)];
  };
  return {
    header: ["Winner", "Precision", "Recall"],
    rows: [
      row("By accuracy", byAccuracy),
      row("By F1", byF1),
      ...(published ? [row("Published", published)] : []),
    ],
  };
}

export function gridTitle({ model, candidates }: ReplayedStudy["grids"][number]): string {
  return `${capital(modelTitle(model))}: ${count(candidates, "combination")}`;
}

export function shortcutsText({ shortcuts }: ReplayedStudy): string {
  const named = ({ title }: Shortcut): string => title.charAt(0).toLowerCase() + title.slice(1);
  const raised = shortcuts
    .filter(({ inflation }) => inflation.value > 0)
    .sort((a, b) => b.inflation.value - a.inflation.value);
  if (raised.length === 0)
    return `None of the ${shortcuts.length} shortcuts raised F1 on this table.`;
  const clear = raised.filter(({ inflation }) => inflation.interval[0] > 0);
  const certainty =
    clear.length > 0
      ? `The gain is beyond chance for ${listed(clear.map(named))}.`
      : "No gain is beyond what chance could explain.";
  return `Of the ${shortcuts.length} shortcuts, ${raised.length} raised F1. The largest gain, ${fixed(raised[0].inflation.value)}, came from ${named(raised[0])}. ${certainty} Each is measured alone, so they do not add up.`;
}

export function shortcutsView({ shortcuts }: ReplayedStudy): View {
  return {
    header: ["Shortcut", "F1 with", "F1 without", "Inflation"],
    rows: shortcuts.map(({ title, remedy, taken, avoided, inflation }) => [
      {
        text: title,
        note: `Against ${remedy}. Precision is ${fixed(taken.precision)} with and ${fixed(avoided.precision)} without.`,
      },
      fixed(inflation.first),
      fixed(inflation.second),
      { text: signed(inflation.value), note: span(inflation.interval, (end) => signed(end, 2)) },
    ]),
  };
}

export function ratioText({ features }: Report, { ratio }: ReplayedStudy): string {
  const ranked = (features.at(-1) as FeatureRanking).features;
  const place = ranked.findIndex(({ name }) => name === ratio.name) + 1;
  const helped = ratio.changes.filter(({ f1With, f1Without }) => f1With > f1Without);
  const which =
    helped.length > 0
      ? `${helped.length} of the ${ratio.changes.length} models (${listed(helped.map(({ model }) => modelTitle(model)))})`
      : `none of the ${ratio.changes.length} models`;
  return `${ratio.name} is number ${place} of ${ranked.length} by F score. The runs that use it${ratio.isRescaled ? ", which are also scaled differently," : ""} have a higher F1 for ${which}.`;
}

export function ratioView({ ratio }: ReplayedStudy): View {
  return {
    header: ["Model", "F1 without", "F1 with", "Change"],
    rows: ratio.changes.map(({ model, f1With, f1Without }) => [
      capital(modelTitle(model)),
      fixed(f1Without),
      fixed(f1With),
      signed(f1With - f1Without),
    ]),
  };
}
