// How much a model leans on each column. It needs no target, and predicts a bounded number of rows.
import { type Matrix, Random, selectRows } from "@sepal/linalg";
import { type Features, type Routine, within } from "@sepal/models/contract";
import { type Predictor, predictInBlocks, takeRows } from "@sepal/models/internal";
import { sum } from "../stats/summary.js";

/** Of more columns than this, runs of neighbours are shuffled together. */
const MOST_RUNS = 80;
/** The runs that matter most are then halved, this many times in all. */
const HALVINGS = 40;
/** Between these bounds, all the shuffles together predict half as many rows as the table has. */
const LEAST_ROWS = 20;
const MOST_ROWS = 256;

interface Run {
  readonly cols: readonly number[];
  readonly effect: number;
}

function distance(a: Matrix, b: Matrix): number {
  return sum(a.data.map((value, at) => Math.abs(value - b.data[at])));
}

/** For each of some columns, its share of how far the outputs move when it takes other rows' values. */
export function* relianceOn(
  model: Predictor,
  features: Features,
  used: readonly number[],
): Routine<number[]> {
  const { rows, cols } = features;
  const runCount = Math.min(used.length, MOST_RUNS);
  const size = Math.max(LEAST_ROWS, Math.min(MOST_ROWS, Math.ceil(rows / 2 / runCount)));
  const order = new Random(0).permutation(rows);
  const chosen = order.slice(0, size);
  const sample = takeRows(features, chosen);
  const others = chosen.map((_, at) => order[(at + (rows >> 1)) % rows]);
  const donors = selectRows(features, others);
  const before = yield* within(0, 0, predictInBlocks(model, sample));

  const probes = runCount + (used.length > runCount ? 2 * HALVINGS : 0);
  let done = 0;
  function* probe(run: readonly number[]): Routine<Run> {
    const data = sample.data.slice();
    for (let start = 0; start < data.length; start += cols)
      for (const col of run) data[start + col] = donors.data[start + col];
    const share = done++ / probes;
    const after = yield* within(share, share, predictInBlocks(model, { ...sample, data }));
    yield share;
    return { cols: run, effect: distance(before, after) };
  }

  const runs: Run[] = [];
  const startOf = (run: number): number => Math.floor((run * used.length) / runCount);
  for (let run = 0; run < runCount; run++)
    runs.push(yield* probe(used.slice(startOf(run), startOf(run + 1))));
  while (done < probes) {
    runs.sort((a, b) => b.effect - a.effect);
    const at = runs.findIndex((run) => run.cols.length > 1 && run.effect > 0);
    if (at < 0) break;
    const whole = runs[at].cols;
    const middle = whole.length >> 1;
    runs.splice(at, 1, yield* probe(whole.slice(0, middle)), yield* probe(whole.slice(middle)));
  }

  const total = sum(runs.map(({ effect }) => effect));
  const shares = new Float64Array(cols);
  for (const run of runs)
    for (const col of run.cols) shares[col] = run.effect / run.cols.length / total || 0;
  return used.map((col) => shares[col]);
}
