// What moved each row's score, by the models that gave it.
import type { Table } from "@sepal/datasets";
import { type Column, SepalError } from "@sepal/linalg";
import type { Label, Model, Predictor } from "@sepal/models";
import type { Context, Progress } from "../input/input.js";
import type { Driver } from "../report.js";
import { plainCell } from "./bins.js";
import { inTurn } from "./in-turn.js";
import { byImportance } from "./reliance.js";

const DRIVERS = 3;
/** A column that did less than this share of the strongest one's work is no reason. */
const LEAST_SHARE = 0.1;
/** Rows are explained in blocks, which bounds the memory and keeps the progress moving. */
const BLOCK = { rows: 250, cells: 200_000 };

type AddEffect = (at: number, feature: string, effect: number) => void;

/** Null for a kind of model that has no explanation. */
function explanationOf(model: Predictor, X: Table): ReturnType<Predictor["explain"]> | null {
  try {
    return model.explain(X);
  } catch (error) {
    if (error instanceof SepalError && error.code === "unsupported") return null;
    throw error;
  }
}

/** Reasons are for the model's own answer, so of many classes only the positive rows have any. */
function addReasons(model: Predictor, X: Table, positive: Label | null, add: AddEffect): void {
  for (const [at, record] of X.toRecords().entries()) {
    const answer = model.predictOne(record, { reasons: DRIVERS });
    const isOther = "label" in answer && answer.label !== positive;
    if (isOther && (model as Model).classes.length > 2) continue;
    for (const { column, effect } of answer.reasons ?? [])
      add(at, column, isOther ? -effect : effect);
  }
}

/**
 * Calls `add` with what each feature added to each row's score. Log-odds and logarithms are scaled
 * by the slope of the way to that score, so that different kinds of model can be averaged.
 */
function addEffects(
  model: Predictor,
  X: Table,
  scores: readonly number[],
  positive: Label | null,
  add: AddEffect,
): void {
  const code = positive === null ? 0 : (model as Model).classes.indexOf(positive);
  if (code < 0) return;
  const explanation = explanationOf(model, X);
  if (!explanation) {
    addReasons(model, X, positive, add);
    return;
  }
  const { scale, features, base, contributions } = explanation;
  const isDirect = scale === "probability" || scale === "value";
  for (const [at, score] of scores.entries()) {
    const parts = contributions[code].row(at);
    const total = parts.reduce((sum, part) => sum + part, 0);
    let slope = positive === null ? score : score * (1 - score);
    if (scale === "log-odds" && Math.abs(total) > 1e-9)
      slope = (score - 1 / (1 + Math.exp(-base[code]))) / total;
    for (const [col, name] of features.entries())
      add(at, name, (isDirect ? 1 : slope) * parts[col]);
  }
}

export async function driversOf(
  context: Context,
  rows: readonly number[],
  onProgress: Progress,
): Promise<Driver[][]> {
  const { input, folds } = context;
  const X = input.table.select(...input.features);
  const { columns } = X;
  const cols = new Map(columns.map(({ name }, col) => [name, col]));
  const typicals = new Map(byImportance(context).map(({ name, typical }) => [name, typical]));
  const typicalOf = (column: Column): Driver["typical"] => {
    const typical = typicals.get(column.name) ?? null;
    return typeof typical === "number" ? plainCell(column, typical) : typical;
  };
  const listed = new Set(rows);
  const size = Math.max(1, Math.min(BLOCK.rows, Math.floor(BLOCK.cells / columns.length)));
  const blocks = folds.flatMap((fold) => {
    const own = [...fold.rows.keys()].filter((at) => listed.has(fold.rows[at]));
    return Array.from({ length: Math.ceil(own.length / size) }, (_, block) => ({
      fold,
      places: own.slice(block * size, (block + 1) * size),
    }));
  });
  const sums = new Map(rows.map((row) => [row, { models: 0, effects: new Map<number, number>() }]));
  await inTurn(blocks, onProgress, async ({ fold, places }, onProgress) => {
    const own = places.map((at) => fold.rows[at]);
    const totals = own.flatMap((row) => sums.get(row) ?? []);
    for (const total of totals) total.models++;
    const scores = places.map((at) => fold.scores[at]);
    addEffects(fold.model, X.take(own), scores, input.about.positive, (at, name, effect) => {
      const [col, { effects }] = [cols.get(name), totals[at]];
      if (col !== undefined && effect !== 0) effects.set(col, (effects.get(col) ?? 0) + effect);
    });
    onProgress(1);
  });
  return [...sums].map(([row, { models, effects }]) =>
    [...effects]
      .sort(([, a], [, b]) => Math.abs(b) - Math.abs(a))
      .slice(0, DRIVERS)
      .filter(([, effect], _, [[, most]]) => Math.abs(effect) >= LEAST_SHARE * Math.abs(most))
      .map(([col, effect]) => ({
        feature: columns[col].name,
        value: plainCell(columns[col], columns[col].values[row]),
        typical: typicalOf(columns[col]),
        effect: effect / models,
      })),
  );
}
