import { SepalError } from "@sepal/linalg";
import type { Predictor } from "@sepal/models";
import { hasAddress, withoutAddresses } from "../addresses.js";
import type { Context, Predictions, ReportInput, Settings, Supplement } from "../input/input.js";
import type { Method, RankedRow, Report } from "../report.js";
import { taskOf } from "../tasks/index.js";
import { describeData } from "./data.js";
import { followUpOf } from "./follow-up.js";
import { rank } from "./ranking.js";
import { featuresOf, relianceOf } from "./reliance.js";
import { labelledRows } from "./samples.js";
import { LEVEL } from "./scoring.js";
import { trustOf } from "./trust.js";

export interface AnalysisOptions extends Settings, Pick<Method, "versions" | "command"> {}

export interface Analysis<Figures = object> {
  readonly report: Report<Figures>;
  readonly supplement?: Supplement;
  /** The whole ranking, of which the report may list only the head. */
  readonly everyRow: RankedRow[];
  /** The model that the report is about. */
  readonly model: Predictor;
}

/** Scores that only order the rows are on one scale in the ranking alone. */
function scoresToJudge({ basis, tested }: Context, everyRow: readonly RankedRow[]): Predictions {
  if (!basis.isOrderOnly) return tested;
  const labelled = everyRow.filter(({ label }) => label !== null);
  const [rows, scores] = [labelled.map(({ row }) => row - 1), labelled.map(({ score }) => score)];
  return { rows, scores, predicted: [], confidences: [] };
}

export async function analyse(input: ReportInput, options: AnalysisOptions): Promise<Analysis> {
  const { seed, stage, versions, command } = options;
  const { about } = input;
  if (options.cost && about.positive === null)
    throw new SepalError("invalid-option", "--cost is for a class to find, and not for a number.");
  const assessment = await input.assess(options);
  const { model, basis, supplement } = assessment;
  const unscored = new Set(assessment.unscored?.rows);
  const scoredRows = labelledRows(input).filter((row) => !unscored.has(row));
  const context: Context = { ...options, ...assessment, input, scoredRows };

  const figures = await stage("Resampling for ranges", (at) => taskOf(about).figures(context, at));
  const { ranking, everyRow } = await stage("Finding each row's reasons", (at) =>
    rank(context, at),
  );
  const reliance = await stage("Tracing the main columns", (at) => relianceOf(context, at));
  const features = supplement?.features ?? [featuresOf(context)];
  const data = await stage("Auditing the table", async () => describeData(context, features[0]));
  const scored = scoresToJudge(context, everyRow);
  const trust = await stage("Looking for weak spots", async () => trustOf(context, scored));
  const labelled = { rows: data.positives + data.negatives, positives: data.positives };
  const followUp = about.positive === null ? null : await followUpOf(context, scored, labelled);

  const isGrouped = input.groups !== undefined;
  const report: Report = {
    about,
    honest: { ...basis, rows: scoredRows.length, level: LEVEL, isGrouped, ...figures },
    followUp,
    reliance,
    trust,
    saved: assessment.saved ?? null,
    data,
    features,
    earlier: supplement?.earlier ?? null,
    ranking,
    method: { seed, versions, ...input.source, command },
  };
  const withheld = everyRow.map((row) =>
    hasAddress(`${row.id} ${row.label}`) ? withoutAddresses(row) : row,
  );
  return { report: withoutAddresses(report), everyRow: withheld, supplement, model };
}
