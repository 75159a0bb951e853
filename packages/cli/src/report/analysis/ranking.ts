// Every row's score, from models that never saw that row.
import { Random } from "@sepal/linalg";
import type { Label } from "@sepal/models";
import type { Context, Fold, Progress } from "../input/input.js";
import type { ExplainedRow, RankedRow, Ranking } from "../report.js";
import { driversOf } from "./drivers.js";
import { quantileOf } from "./summaries.js";

const TOP_SIZES = [10, 20, 30];
/** The rows that are explained, and listed in the page. */
const LISTED_ROWS = 5000;
const USUAL_RANKS = [0.05, 0.95];

/** By the mean of these folds' scores. Ties fall at random, since a file's order may follow the label. */
function rankRows({ input, seed }: Context, folds: readonly Fold[]): RankedRow[] {
  const { table, names, labels } = input;
  const [sums, votes] = [0, 1].map(() => new Float64Array(table.rowCount));
  for (const { rows, scores } of folds) {
    for (const [at, row] of rows.entries()) {
      sums[row] += scores[at];
      votes[row]++;
    }
  }
  const scores = sums.map((sum, row) => sum / votes[row]);
  return new Random(seed)
    .shuffle([...input.rows])
    .sort((a, b) => scores[b] - scores[a])
    .map((row, at) => ({
      rank: at + 1,
      row: row + 1,
      id: names[row],
      label: labels[row],
      score: scores[row],
    }));
}

/** For each row of the file, the ranks that most draws gave it. */
function rankRanges(
  context: Context,
  draws: readonly number[],
): Map<number, ExplainedRow["ranks"]> {
  if (draws.length < 2) return new Map();
  const ranks = new Map(context.input.rows.map((row) => [row + 1, [] as number[]]));
  for (const draw of draws) {
    const own = context.folds.filter((fold) => fold.draw === draw);
    for (const { row, rank } of rankRows(context, own)) ranks.get(row)?.push(rank);
  }
  return new Map(
    [...ranks].map(([row, all]) => {
      const [best, worst] = USUAL_RANKS.map((share) =>
        quantileOf(Int32Array.from(all).sort(), share),
      );
      return [row, [best, worst]];
    }),
  );
}

export async function rank(
  context: Context,
  onProgress: Progress,
): Promise<{ ranking: Ranking; everyRow: RankedRow[] }> {
  const { input, folds } = context;
  const everyRow = rankRows(context, folds);
  const listed = everyRow.slice(0, LISTED_ROWS);
  const drivers = await driversOf(
    context,
    listed.map(({ row }) => row - 1),
    onProgress,
  );
  const draws = [...new Set(folds.map(({ draw }) => draw))];
  const ranges = rankRanges(context, draws);
  const predicted = new Array<Label>(input.table.rowCount);
  for (const fold of folds)
    for (const [at, row] of fold.rows.entries()) predicted[row] ??= fold.predicted[at];
  const sizes = input.about.positive === null ? [] : TOP_SIZES;
  const top = sizes
    .filter((size) => size < everyRow.length)
    .map((size) => {
      const labels = everyRow.slice(0, size).map(({ label }) => label);
      const positives = labels.filter((label) => label === input.about.positive).length;
      return { size, positives, labelled: labels.filter((label) => label !== null).length };
    });
  const rows = listed.map((entry, at) => {
    const ranks = ranges.get(entry.row);
    return {
      ...entry,
      predicted: predicted[entry.row - 1],
      ...(ranks && { ranks }),
      drivers: drivers[at],
    };
  });
  return { ranking: { total: everyRow.length, top, draws: draws.length, rows }, everyRow };
}
