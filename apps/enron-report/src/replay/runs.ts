// An earlier study's runs, scored as it described, shortcuts and all.
import { countsOf, inTurn, type Progress, type ReportInput, sampleOf } from "@sepal/cli/report";
import type { Table } from "@sepal/datasets";
import type { CrossValidation } from "@sepal/eval";
import { minMaxScaler, pipeline } from "@sepal/models";
import { type Context, type Examples, score } from "../honest/protocol.js";
import { MODELS, type Scaling } from "../study/published-models.js";
import { withAnyValue } from "../study/rows.js";
import type { Study } from "../study/study.js";
import type { RatioEffect, Run } from "./results.js";

/** A run, with the predictions that intervals and comparisons are made from. */
export interface ScoredRun {
  readonly run: Run;
  readonly scored: CrossValidation;
}

/** The table as the study had it: missing values are 0, and so is a ratio that lacks either side. */
export function asPublished(table: Table, { ratio }: Study): Table {
  return table
    .fill(0)
    .derive(ratio.name, (row) =>
      row[ratio.to] ? Number(row[ratio.of]) / Number(row[ratio.to]) : 0,
    );
}

export function scoredRows(
  { table, rows }: Pick<ReportInput, "table" | "rows">,
  { features }: Study,
): number[] {
  return withAnyValue(table, rows, features);
}

/** The scored rows with these features, scaled first where the study did that. */
export function examplesOf(
  input: ReportInput,
  study: Study,
  features: readonly string[],
  scaling: Scaling,
): Examples {
  const columns = asPublished(input.table, study).select(...features);
  const { X, y } = sampleOf(input, scoredRows(input, study), columns);
  return { X: scaling === "whole-table" ? minMaxScaler().fit(X).transform(X) : X, y };
}

export function findRun(runs: readonly ScoredRun[], id: string): ScoredRun {
  return runs.find(({ run }) => run.id === id) as ScoredRun;
}

export function replayRuns(
  context: Context,
  study: Study,
  onProgress: Progress,
): Promise<ScoredRun[]> {
  const { input, seed } = context;
  const described = study.groups.flatMap(({ title, features, scaling, runs }) => {
    const examples = examplesOf(input, study, features, scaling);
    return runs.map((given) => ({ given, examples, setting: { group: title, features, scaling } }));
  });
  return inTurn(described, onProgress, async ({ given, examples, setting }, onProgress) => {
    const { id, model, options = {} } = given;
    const built = MODELS[model].build(options, seed);
    const estimator = setting.scaling === "in-fold" ? pipeline(minMaxScaler(), built) : built;
    const scored = await score(context, estimator, examples, onProgress);
    const published = study.isPublished ? given.published : undefined;
    return {
      run: { id, ...countsOf(context, scored.predictions), published, model, options, ...setting },
      scored,
    };
  });
}

/** Each model's F1 with the ratio among its features, beside that without. */
export function ratioEffect(runs: readonly Run[], { ratio }: Study): RatioEffect {
  const having = runs.filter(({ features }) => features.includes(ratio.name));
  const lacking = runs.filter(({ group }) => group === ratio.against);
  return {
    name: ratio.name,
    isRescaled: having[0].scaling !== lacking[0].scaling,
    changes: lacking.map(({ model, f1 }, at) => ({ model, f1Without: f1, f1With: having[at].f1 })),
  };
}
