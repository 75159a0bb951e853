// Every row's score, and what drove it, from models that never saw that row.
import type { Table } from "@sepal/datasets";
import { cellOf, Random } from "@sepal/linalg";
import type { Model } from "@sepal/models";
import type { Context, Progress, ReportInput, Sample } from "../input/input.js";
import { spell } from "../input/table-input.js";
import type { Driver, RankedRow, Ranking } from "../report.js";
import { inTurn, sampleOf } from "./samples.js";

const TOP_SIZES = [10, 20, 30];
/** The rows that are explained, and listed in the page and the JSON. */
const LISTED_ROWS = 200;
const DRIVERS = 3;
/** A smaller effect would print as 0.00. */
const MIN_EFFECT = 0.005;

/** A model, and rows of the table that it did not learn from. */
interface FoldModel {
  readonly model: Model;
  readonly unseen: readonly number[];
}

/** Fits every candidate on each fold. An unlabelled row is unseen by all of them. */
function foldModelsOf(
  { input, protocol, pool }: Context,
  sample: Sample,
  onProgress: Progress,
): Promise<FoldModel[]> {
  const unlabelled = input.rows.filter((row) => input.labels[row] === null);
  const folds = [...protocol.ranking.split(sample.y, { groups: sample.groups })];
  const fits = folds.flatMap((fold) =>
    Object.values(protocol.candidates).map((estimator) => ({ ...fold, estimator })),
  );
  return inTurn(fits, onProgress, async ({ train, test, estimator }, onProgress) => {
    const [seen, held] = [train, test].map((side) => Array.from(side, (at) => sample.rows[at]));
    const { X, y, groups } = sampleOf(input, seen);
    const model = await estimator.fitAsync(X, y, { groups, pool, onProgress });
    return { model, unseen: [...held, ...unlabelled] };
  });
}

function positiveScores(model: Model, X: Table, { about }: ReportInput): Float64Array {
  return model.predictProba(X).column(model.classes.indexOf(about.positive));
}

function rankRows(input: ReportInput, models: readonly FoldModel[], seed: number): RankedRow[] {
  const { table, features, names, labels } = input;
  const [sums, votes] = [0, 1].map(() => new Float64Array(table.rowCount));
  for (const { model, unseen } of models) {
    positiveScores(model, table.select(...features).take(unseen), input).forEach((score, at) => {
      sums[unseen[at]] += score;
      votes[unseen[at]]++;
    });
  }
  // Ties fall at random, since the order of a file may itself follow the label.
  return new Random(seed)
    .shuffle([...input.rows])
    .map((row) => ({
      row: row + 1,
      id: names[row],
      label: labels[row],
      score: sums[row] / votes[row],
    }))
    .sort((a, b) => b.score - a.score)
    .map((entry, at) => ({ rank: at + 1, ...entry }));
}

/**
 * What each feature added to each row's probability. Log-odds are scaled to add up to the change in
 * probability, so that the effects of different kinds of model can be averaged.
 */
function effectsOf(model: Model, X: Table, input: ReportInput): Map<string, number>[] {
  const code = model.classes.indexOf(input.about.positive);
  const { scale, features, base, contributions } = model.explain(X);
  const start = 1 / (1 + Math.exp(-base[code]));
  const scores = positiveScores(model, X, input);
  return contributions[code].toArray().map((parts, row) => {
    const total = parts.reduce((sum, part) => sum + part, 0);
    const slope = Math.abs(total) > 1e-9 ? (scores[row] - start) / total : start * (1 - start);
    const factor = scale === "probability" ? 1 : slope;
    return new Map(features.map((name, col) => [name, factor * parts[col]]));
  });
}

function driversOf(
  input: ReportInput,
  models: readonly FoldModel[],
  rows: readonly number[],
): Driver[][] {
  const X = input.table.select(...input.features);
  const effects = new Map(rows.map((row) => [row, [] as Map<string, number>[]]));
  for (const { model, unseen } of models) {
    const own = unseen.filter((row) => effects.has(row));
    if (own.length === 0) continue;
    for (const [at, effect] of effectsOf(model, X.take(own), input).entries())
      effects.get(own[at])?.push(effect);
  }
  return [...effects].map(([row, byModel]) =>
    X.columns
      .map((column): Driver => {
        const cell = cellOf(column, column.values[row]);
        const sum = byModel.reduce((sum, effect) => sum + (effect.get(column.name) ?? 0), 0);
        return {
          feature: column.name,
          value: cell instanceof Date ? spell(cell) : cell,
          effect: sum / byModel.length,
        };
      })
      .filter(({ effect }) => Math.abs(effect) >= MIN_EFFECT)
      .sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect))
      .slice(0, DRIVERS),
  );
}

/**
 * A row's score is the mean of all the candidates. Each fold's winner would score on a scale of its
 * own, and the winner of them all was chosen with that row's label.
 */
export async function rank(
  context: Context,
  sample: Sample,
  onProgress: Progress,
): Promise<{ ranking: Ranking; everyRow: RankedRow[] }> {
  const { input, seed } = context;
  const models = await foldModelsOf(context, sample, onProgress);
  const everyRow = rankRows(input, models, seed);
  const listed = everyRow.slice(0, LISTED_ROWS);
  const drivers = driversOf(
    input,
    models,
    listed.map(({ row }) => row - 1),
  );
  const top = TOP_SIZES.filter((size) => size < everyRow.length).map((size) => {
    const labels = everyRow.slice(0, size).map(({ label }) => label);
    const positives = labels.filter((label) => label === input.about.positive).length;
    return { size, positives, labelled: labels.filter((label) => label !== null).length };
  });
  const rows = listed.map((entry, at) => ({ ...entry, drivers: drivers[at] }));
  return { ranking: { total: everyRow.length, top, rows }, everyRow };
}
