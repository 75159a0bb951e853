// The one routine behind cross-validation, searches, thresholds and any nesting of them. Searches
// come down to plain specs here on the caller, by trials of their own. Workers only fit and predict.
import { Matrix } from "@sepal/linalg";
import { Classifier } from "@sepal/models";
import {
  type FoldItem,
  type FoldResult,
  fanOut,
  foldTask,
  type Routine,
  within,
} from "@sepal/models/contract";
import { gather, type Split } from "../split/splitter.js";
import {
  type Choice,
  type Estimator,
  type Failed,
  fitsOf,
  type Trial,
  type Tried,
  type Tuning,
  type Verdict,
} from "./plan.js";
import type { Study } from "./study.js";

/** A batch ends at this many fits, or this many row indices and probabilities. */
const BATCH_FITS = 2 ** 15;
const BATCH_CELLS = 2 ** 23;
/** However large the table, a batch has enough trials to keep a pool busy. */
const MIN_BATCH_TRIALS = 16;
/** Enough items to share out evenly, and few enough that messages cost little. */
const ITEMS_PER_BATCH = 256;
/** Row indices and probabilities that are handled between pauses. */
const CELLS_PER_PAUSE = 2 ** 12;

/** An estimator to be brought down to a plain spec on some rows, or on all. */
interface Request {
  readonly estimator: Estimator;
  readonly rows?: Int32Array;
}

interface Resolved {
  readonly spec: Classifier;
  readonly warnings: readonly string[];
  readonly chosen?: Choice;
  readonly results?: Verdict["results"];
}

const NO_WARNINGS: readonly string[] = [];

function* trialsOf(tunings: readonly Tuning[]): Generator<Trial> {
  for (const { trials } of tunings) yield* trials;
}

function settle(verdict: Verdict, winner: Resolved): Resolved {
  const { bestParams, bestScore, results } = verdict;
  const spec = verdict.wrap?.(winner.spec) ?? winner.spec;
  const chosen = { bestParams, bestScore, spec, ...(winner.chosen && { inner: winner.chosen }) };
  return { spec, chosen, results, warnings: [...verdict.warnings, ...winner.warnings] };
}

/** Brings estimators down to plain specs. The trials of all the searches among them run together. */
export function* resolve(
  study: Study,
  requests: readonly Request[],
): Routine<(Resolved | Failed)[]> {
  const resolved = new Array<Resolved | Failed>(requests.length);
  const searches: (Tuning & { at: number })[] = [];
  requests.forEach(({ estimator, rows }, at) => {
    if (estimator instanceof Classifier) resolved[at] = { spec: estimator, warnings: NO_WARNINGS };
    else searches.push({ ...estimator.plan.begin(study, rows), at });
  });
  if (searches.length === 0) return resolved;

  yield* runTrials(study, trialsOf(searches));
  const winners: (Request & { at: number; verdict: Verdict })[] = [];
  for (const { conclude, at } of searches) {
    const verdict = yield* conclude();
    if ("failure" in verdict) resolved[at] = verdict;
    else winners.push({ estimator: verdict.winner, rows: requests[at].rows, at, verdict });
  }
  (yield* resolve(study, winners)).forEach((winner, index) => {
    const { at, verdict } = winners[index];
    resolved[at] = "failure" in winner ? winner : settle(verdict, winner);
  });
  return resolved;
}

/** Packs the trials that have a spec into items, each a run of neighbours on one split. */
function pack(
  batch: readonly Trial[],
  resolved: readonly (Resolved | Failed)[],
): { specs: Classifier[]; items: FoldItem[] } {
  const longest = Math.ceil(batch.length / ITEMS_PER_BATCH);
  const numbers = new Map<Classifier, number>();
  const items: FoldItem[] = [];
  let run: number[] = [];
  let fold = -1;
  batch.forEach(({ split: { train, test } }, index) => {
    const resolution = resolved[index];
    if ("failure" in resolution) return;
    const isNewFold = items.at(-1)?.test !== test;
    if (isNewFold || run.length === longest) {
      if (isNewFold) fold++;
      run = [];
      items.push({ fold, train, test, specs: run });
    }
    if (!numbers.has(resolution.spec)) numbers.set(resolution.spec, numbers.size);
    run.push(numbers.get(resolution.spec) as number);
  });
  return { specs: [...numbers.keys()], items };
}

/** One of an array's equal parts. A view of a small array costs more than its fit may have. */
function partOf<Values extends Int32Array | Float64Array>(
  values: Values,
  part: number,
  parts: number,
): Values {
  const size = values.length / parts;
  return parts === 1 ? values : (values.subarray(part * size, (part + 1) * size) as Values);
}

/** The results of a job, trial by trial. */
function* unpack(
  { data }: Study,
  items: readonly FoldItem[],
  results: readonly FoldResult[],
): Generator<Tried | Failed, void> {
  const { classes } = data;
  for (const [index, { test, specs }] of items.entries()) {
    const { probabilities, decisions, warnings, failures } = results[index];
    const rows = test.length;
    const truth = gather(data.labels, test);
    const weights = data.weights && gather(data.weights, test);
    for (let slot = 0; slot < specs.length; slot++) {
      const failure = failures[slot];
      const own = partOf(probabilities, slot, specs.length);
      const outcome = {
        classes,
        truth,
        predicted: partOf(decisions, slot, specs.length),
        probabilities: new Matrix(rows, classes.length, own),
        weights,
      };
      yield failure ? { failure } : { outcome, warnings: warnings[slot] };
    }
  }
}

function* runBatch(study: Study, batch: readonly Trial[]): Routine<void> {
  const requests = batch.map(({ estimator, split }) => ({ estimator, rows: split.train }));
  const resolved = yield* resolve(study, requests);
  const { specs, items } = pack(batch, resolved);
  const { data, fits } = study;
  const from = fits.done / fits.total;
  fits.done += batch.length;
  const job = fanOut(foldTask, { data, specs }, items);
  const results = unpack(study, items, yield* within(from, fits.done / fits.total, job));

  let cells = 0;
  for (const [index, trial] of batch.entries()) {
    const resolution = resolved[index];
    const result = "failure" in resolution ? resolution : (results.next().value as Tried | Failed);
    if ("failure" in result || "failure" in resolution || !resolution.chosen) {
      trial.finish(result);
    } else {
      const warnings = [...resolution.warnings, ...result.warnings];
      trial.finish({ outcome: result.outcome, warnings, chosen: resolution.chosen });
    }
    cells += trial.split.test.length;
    if (cells < CELLS_PER_PAUSE) continue;
    cells = 0;
    yield;
  }
}

/** Runs trials in batches of bounded memory, and hands each its result. */
export function* runTrials(study: Study, trials: Iterable<Trial>): Routine<void> {
  let batch: Trial[] = [];
  let size = { fits: 0, cells: 0 };
  let lastSplit: Split | undefined;
  for (const trial of trials) {
    const { estimator, split } = trial;
    batch.push(trial);
    size.fits += fitsOf(estimator);
    size.cells += split.test.length * study.data.classes.length;
    if (split !== lastSplit) {
      size.cells += split.train.length + split.test.length;
      lastSplit = split;
      yield;
    }
    const isFull = size.fits >= BATCH_FITS || size.cells >= BATCH_CELLS;
    if (!isFull || batch.length < MIN_BATCH_TRIALS) continue;
    yield* runBatch(study, batch);
    batch = [];
    size = { fits: 0, cells: 0 };
  }
  if (batch.length > 0) yield* runBatch(study, batch);
}
