// The columns that the model relies on, and in which direction.
import { partialDependence } from "@sepal/eval";
import { cellOf } from "@sepal/linalg";
import { autoPrepare, type ColumnProfile, type Label, pipeline, selectKBest } from "@sepal/models";
import type { Context, Progress } from "../input/input.js";
import type { FeatureRanking, Reliance } from "../report.js";
import { asNumber } from "../tasks/as-number.js";
import { binsOf } from "./bins.js";
import { inTurn } from "./in-turn.js";
import { atMost, labelledRows, type Sample, sampleOf } from "./samples.js";
import { meanOf } from "./summaries.js";

const SHOWN_COLUMNS = 6;
const LEAST_IMPORTANCE = 0.01;
const AVERAGED = { rows: 200, least: 20, cells: 200_000 };
const F_SCORE_ROWS = 20_000;

/** The model's columns, first the one that it relies on most. */
export function byImportance({ model }: Context): ColumnProfile[] {
  return [...(model.metadata.profile?.columns ?? [])].sort((a, b) => b.importance - a.importance);
}

/** A column that becomes several, as text does, has the best of their F scores. */
export function fScoresOf({ X, y }: Sample): Map<string, number> {
  const [{ origins }, { scores }] = pipeline(autoPrepare(), selectKBest({ k: "all" })).fit(
    X,
    y,
  ).steps;
  const best = new Map<string, number>();
  for (const [col, name] of origins.entries())
    if (!best.has(name) || scores[col] > (best.get(name) as number)) best.set(name, scores[col]);
  return best;
}

export function featuresOf(context: Context): FeatureRanking {
  const { input, seed } = context;
  const rows = atMost(labelledRows(input), F_SCORE_ROWS, seed);
  const columns = byImportance(context);
  const used = input.table.select(...columns.map(({ name }) => name));
  const hasScores = input.about.positive !== null && columns.length > 0;
  const fScores = hasScores ? fScoresOf(sampleOf(input, rows, used)) : undefined;
  return {
    title: "The columns in use",
    rows: rows.length,
    features: columns.map(({ name, importance }) => ({
      name,
      fScore: fScores?.get(name) ?? Number.NaN,
      importance,
    })),
  };
}

export function relianceOf(context: Context, onProgress: Progress): Promise<Reliance[]> {
  const { input, model, seed } = context;
  const { table, labels, about, features } = input;
  const rows = labelledRows(input);
  const most = Math.min(
    AVERAGED.rows,
    Math.max(AVERAGED.least, Math.floor(AVERAGED.cells / features.length)),
  );
  const { X } = sampleOf(input, atMost(rows, most, seed));
  const shown = byImportance(context)
    .filter(({ importance }) => importance >= LEAST_IMPORTANCE)
    .slice(0, SHOWN_COLUMNS);
  return inTurn(shown, onProgress, async ({ name, importance, kind }, onProgress) => {
    const [column] = table.select(name).columns;
    const bins = binsOf(
      column,
      Float64Array.from(rows, (row) => column.values[row]),
    );
    const described = { column: name, importance, isOrdered: kind === "number" || kind === "date" };
    if (bins.length < 2) return { ...described, values: [] };
    const tried = [...new Set(bins.flatMap(({ samples }) => samples))];
    const values = tried.map((value) => cellOf(column, value));
    const { average, classes } = await partialDependence(model, X, name, {
      values,
      maxRows: most,
      onProgress,
    });
    const curve = average[classes?.indexOf(about.positive as Label) ?? 0];
    return {
      ...described,
      values: bins.map(({ name, samples, places }) => ({
        value: name,
        rows: places.length,
        actual: meanOf(places, (place) => asNumber(about, labels[rows[place]] as Label)),
        modelled: meanOf(
          samples,
          (value) => curve[tried.findIndex((own) => Object.is(own, value))],
        ),
      })),
    };
  });
}
