import { checkLaterRows, type LaterRowsCheck } from "@sepal/eval";
import type { Model } from "@sepal/models";
import { withoutAddresses } from "../addresses.js";
import type { Context, ReportInput, Settings, Supplement } from "../input/input.js";
import type { MetricName } from "../metric-names.js";
import type { Method, RankedRow, Report } from "../report.js";
import { shuffledControl } from "./control.js";
import { describeData } from "./data.js";
import { rankFeatures } from "./features.js";
import { fitFinalModel } from "./final-model.js";
import { searchOf, summarise } from "./honest.js";
import { metricsFor } from "./metrics.js";
import { rank } from "./ranking.js";
import { labelledRows, sampleOf } from "./samples.js";
import { score } from "./scoring.js";

export interface AnalysisOptions
  extends Settings,
    Pick<Method, "versions" | "command">,
    Pick<Context, "pool" | "stage"> {
  readonly metric?: MetricName;
}

export interface Analysis {
  readonly report: Report;
  readonly supplement?: Supplement;
  /** The whole ranking, of which the report may list only the head. */
  readonly everyRow: RankedRow[];
  /** Fits the model that the report names on all the rows of the honest estimate. */
  finalModel(): Promise<Model>;
}

export function contextOf(input: ReportInput, options: AnalysisOptions): Context {
  const { seed, metric = input.metric, pool, stage } = options;
  const protocol = input.protocol(sampleOf(input, labelledRows(input)), options);
  return { input, protocol, seed, metric, metrics: metricsFor(input.about.positive), pool, stage };
}

/** The last candidate is the most flexible, and so the likeliest to learn what does not last. */
function checkDates({
  input,
  protocol,
  metrics,
  seed,
  pool,
}: Context): Promise<LaterRowsCheck | undefined> | undefined {
  const [estimator] = Object.values(protocol.candidates).slice(-1);
  return (
    input.problem &&
    checkLaterRows(estimator, input.problem, { metric: metrics.rocAuc, seed, pool })
  );
}

export async function analyse(given: ReportInput, options: AnalysisOptions): Promise<Analysis> {
  const { seed, stage, versions, command } = options;
  const shuffled = contextOf(given, options);
  const dates = await checkDates(shuffled);
  const context = dates?.isWorse
    ? contextOf({ ...given, problem: dates.problem }, options)
    : shuffled;
  const { input, protocol } = context;
  const labelled = sampleOf(input, labelledRows(input));

  const supplement = await input.supplement?.(context);
  const features = supplement?.features ?? [rankFeatures("The columns in use", labelled, seed)];
  const data = describeData(input, features[0], seed);

  const sample = input.scoredRows ? sampleOf(input, input.scoredRows) : labelled;
  const nested = await stage("Estimating honestly", (at) =>
    score(context, searchOf(context), sample, at),
  );
  const control = await stage("Shuffling the labels", (at) => shuffledControl(context, sample, at));
  const estimate = await stage("Resampling for intervals", () =>
    summarise(context, sample, nested, control),
  );
  const chosen = protocol.candidates[estimate.model];
  const { ranking, everyRow } = await stage("Ranking", (at) => rank(context, labelled, at));

  const laterRows = dates && {
    column: dates.column,
    metric: dates.metric,
    shuffled: dates.shuffled,
    later: dates.later,
    isWorse: dates.isWorse,
  };
  const report: Report = {
    about: input.about,
    honest: { ...estimate, laterRows: laterRows ?? null },
    data,
    features,
    earlier: supplement?.earlier ?? null,
    ranking,
    method: { seed, versions, ...input.source, command },
  };
  return {
    ...withoutAddresses({ report, everyRow }),
    supplement,
    finalModel: () =>
      stage("Fitting the final model", (at) => fitFinalModel(context, chosen, sample, at)),
  };
}
