// Every row's score, and what drove it, from models that never saw that row.
import type { Table } from "@sepal/datasets";
import type { Choice } from "@sepal/eval";
import { cellOf, Random } from "@sepal/linalg";
import type { Classifier, Model } from "@sepal/models";
import type { Driver, RankedRow, Ranking } from "../report.js";
import { spell } from "../study/any-table.js";
import type { Study } from "../study/study.js";
import { type Context, inTurn, type Progress, type Sample, sampleOf } from "./context.js";
import type { Scored } from "./scoring.js";

const TOP_SIZES = [10, 20, 30];
/** The rows that are explained, and listed in the page and the JSON. */
const LISTED_ROWS = 200;
const DRIVERS = 3;
/** A smaller effect would print as 0.00. */
const MIN_EFFECT = 0.005;

/** A model, and rows of the table that it did not learn from. */
interface Judge {
  readonly model: Model;
  readonly unseen: readonly number[];
}

/** Fits again what each fold's search chose. An unlabelled row is unseen by all of them. */
function judgesOf(
  { study, pool }: Context,
  sample: Sample,
  scored: Scored,
  onProgress: Progress,
): Promise<Judge[]> {
  const unlabelled = study.rows.filter((row) => study.labels[row] === null);
  return inTurn(scored.folds, onProgress, async ({ test, chosen }, onProgress) => {
    const held = new Set(Array.from(test, (at) => sample.rows[at]));
    const { X, y } = sampleOf(
      study,
      sample.rows.filter((row) => !held.has(row)),
    );
    const model = await (chosen as Choice<unknown, Classifier>).spec.fitAsync(X, y, {
      pool,
      onProgress,
    });
    return { model, unseen: [...held, ...unlabelled] };
  });
}

function positiveScores(model: Model, X: Table, { about }: Study): Float64Array {
  return model.predictProba(X).column(model.classes.indexOf(about.positive));
}

function rankRows(study: Study, judges: readonly Judge[], seed: number): RankedRow[] {
  const { table, features, names, labels } = study;
  const [sums, votes] = [0, 1].map(() => new Float64Array(table.rowCount));
  for (const { model, unseen } of judges) {
    positiveScores(model, table.select(...features).take(unseen), study).forEach((score, at) => {
      sums[unseen[at]] += score;
      votes[unseen[at]]++;
    });
  }
  // Ties fall at random, since the order of a file may itself follow the label.
  return new Random(seed)
    .shuffle([...study.rows])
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
function effectsOf(model: Model, X: Table, study: Study): Map<string, number>[] {
  const code = model.classes.indexOf(study.about.positive);
  const { scale, features, base, contributions } = model.explain(X);
  const start = 1 / (1 + Math.exp(-base[code]));
  const scores = positiveScores(model, X, study);
  return contributions[code].toArray().map((parts, row) => {
    const total = parts.reduce((sum, part) => sum + part, 0);
    const slope = Math.abs(total) > 1e-9 ? (scores[row] - start) / total : start * (1 - start);
    const factor = scale === "probability" ? 1 : slope;
    return new Map(features.map((name, col) => [name, factor * parts[col]]));
  });
}

function driversOf(study: Study, judges: readonly Judge[], rows: readonly number[]): Driver[][] {
  const X = study.table.select(...study.features);
  const effects = new Map(rows.map((row) => [row, [] as Map<string, number>[]]));
  for (const { model, unseen } of judges) {
    const own = unseen.filter((row) => effects.has(row));
    if (own.length === 0) continue;
    for (const [at, effect] of effectsOf(model, X.take(own), study).entries())
      effects.get(own[at])?.push(effect);
  }
  return [...effects].map(([row, byJudge]) =>
    X.columns
      .map((column): Driver => {
        const cell = cellOf(column, column.values[row]);
        const sum = byJudge.reduce((sum, effect) => sum + (effect.get(column.name) ?? 0), 0);
        return {
          feature: column.name,
          value: cell instanceof Date ? spell(cell) : cell,
          effect: sum / byJudge.length,
        };
      })
      .filter(({ effect }) => Math.abs(effect) >= MIN_EFFECT)
      .sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect))
      .slice(0, DRIVERS),
  );
}

/** `scored` is the search on folds of `sample` that hold out every one of its rows. */
export async function rank(
  context: Context,
  sample: Sample,
  scored: Scored,
  onProgress: Progress,
): Promise<{ ranking: Ranking; everyRow: RankedRow[] }> {
  const { study, seed } = context;
  const judges = await judgesOf(context, sample, scored, onProgress);
  const everyRow = rankRows(study, judges, seed);
  const listed = everyRow.slice(0, LISTED_ROWS);
  const drivers = driversOf(
    study,
    judges,
    listed.map(({ row }) => row - 1),
  );
  const top = TOP_SIZES.filter((size) => size < everyRow.length).map((size) => {
    const labels = everyRow.slice(0, size).map(({ label }) => label);
    const positives = labels.filter((label) => label === study.about.positive).length;
    return { size, positives, labelled: labels.filter((label) => label !== null).length };
  });
  const rows = listed.map((entry, at) => ({ ...entry, drivers: drivers[at] }));
  return { ranking: { total: everyRow.length, top, rows }, everyRow };
}
