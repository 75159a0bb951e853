// The one routine behind cross-validation, searches, thresholds and any nesting of them.
import { Matrix } from "@sepal/linalg";
import type { Estimator, Predictor } from "@sepal/models";
import { fanOut, type Routine, type TrainingSet, within } from "@sepal/models/contract";
import {
  type Failure,
  type FoldItem,
  type FoldOptions,
  type FoldResult,
  fitsOf,
  foldProcessor,
  holdsMeta,
  type Targets,
  together,
} from "@sepal/models/internal";
import { type Outcome, truthAt } from "../metrics/outcome.js";
import type { Split } from "../split/splitter.js";
import { sum } from "../stats/summary.js";
import type { Folds } from "./splits.js";

/** A batch ends at this many fits, or this many row indices, outputs and copied values. */
const BATCH_FITS = 2 ** 15;
const BATCH_CELLS = 2 ** 23;
/** However large the table, a batch has enough fits to keep a pool busy. */
const MIN_BATCH_FITS = 16;
/** Enough items to share out evenly, and few enough that messages cost little. */
const ITEMS_PER_BATCH = 256;
/** Many threads raise both to this many for each, while the batch has fewer cells than these. */
const FITS_PER_THREAD = 2;
const MAX_BATCH_CELLS = 2 ** 27;
/** Rows that are split or handed over between pauses. */
const ROWS_PER_PAUSE = 2 ** 12;

/** One estimator, by its index, on one split. */
export interface Trial {
  readonly index: number;
  readonly fold: number;
  readonly split: Split;
}

export interface Tried {
  readonly outcome: Outcome;
  readonly warnings: readonly string[];
  /** There for an estimator with a search in it, and otherwise only if it was asked for. */
  readonly model: Predictor | null;
}

export type Receiver = (result: Tried | { readonly failure: Failure }, trial: Trial) => void;

interface Run {
  readonly data: TrainingSet;
  readonly estimators: readonly Estimator[];
  /** For each estimator, whether it has a search in it, and so cannot go to a worker. */
  readonly isLocal: readonly boolean[];
  readonly costs: readonly number[];
  /** How many fits would keep every thread busy. */
  readonly wanted: number;
  readonly options: FoldOptions;
  readonly receive: Receiver;
}

/** Trials on one split that travel as one item. */
type Bundle = readonly Trial[];

function bundle(batch: readonly Trial[], { isLocal, wanted }: Run): Bundle[] {
  const longest = Math.ceil(batch.length / Math.max(ITEMS_PER_BATCH, wanted));
  const bundles: Trial[][] = [];
  for (const trial of batch) {
    const last = bundles.at(-1) ?? [];
    const joins = last[0]?.fold === trial.fold && !isLocal[last[0].index] && !isLocal[trial.index];
    if (joins && last.length < longest) last.push(trial);
    else bundles.push([trial]);
  }
  return bundles;
}

/** Items, with just the specs that they use. */
function toItems(
  { estimators }: Run,
  bundles: readonly Bundle[],
): { specs: Estimator[]; items: FoldItem[] } {
  const places = new Map<Estimator, number>();
  const placeOf = ({ index }: Trial): number => {
    if (!places.has(estimators[index])) places.set(estimators[index], places.size);
    return places.get(estimators[index]) as number;
  };
  const items = bundles.map((trials) => ({
    fold: trials[0].fold,
    train: trials[0].split.train,
    test: trials[0].split.test,
    specs: trials.map(placeOf),
  }));
  return { specs: [...places.keys()], items };
}

function runAsJob(run: Run, bundles: readonly Bundle[]): Routine<FoldResult[]> {
  const { specs, items } = toItems(run, bundles);
  return fanOut(foldProcessor, { data: run.data, specs, ...run.options }, items);
}

/** Searches run here, side by side, and their inner fits go out as one job. */
function runHere(run: Run, bundles: readonly Bundle[]): Routine<FoldResult[]> {
  const { specs, items } = toItems(run, bundles);
  const runner = foldProcessor.open({ data: run.data, specs, ...run.options, keepsModels: true });
  return together(
    items.map((item) => runner.run(item)),
    bundles.map(([{ index }]) => run.costs[index]),
  );
}

/** One of an array's equal parts. A view of a small array costs more than its fit may have. */
function partOf<Values extends Targets>(values: Values, part: number, parts: number): Values {
  const size = values.length / parts;
  return parts === 1 ? values : (values.subarray(part * size, (part + 1) * size) as Values);
}

function handOver({ data, receive }: Run, trials: Bundle, result: FoldResult): void {
  const { test } = trials[0].split;
  const truth = truthAt(data, test);
  trials.forEach((trial, slot) => {
    const failure = result.failures[slot];
    const own = partOf(result.outputs, slot, trials.length);
    const outputs = new Matrix(test.length, own.length / test.length, own);
    const outcome = { outputs, predicted: partOf(result.predicted, slot, trials.length), ...truth };
    receive(
      failure
        ? { failure }
        : { outcome, warnings: result.warnings[slot], model: result.models[slot] },
      trial,
    );
  });
}

function* runBatch(run: Run, batch: readonly Trial[]): Routine<void> {
  const bundles = bundle(batch, run);
  const isLocal = ([{ index }]: Bundle): boolean => run.isLocal[index];
  const [local, plain] = [bundles.filter(isLocal), bundles.filter((trials) => !isLocal(trials))];
  const costOf = (some: readonly Bundle[]): number =>
    sum(some.map((trials) => trials.reduce((cost, { index }) => cost + run.costs[index], 0)));
  const share = costOf(plain) / costOf(bundles);
  const fromJob = (share > 0 ? yield* within(0, share, runAsJob(run, plain)) : []).values();
  const fromHere = (share < 1 ? yield* within(share, 1, runHere(run, local)) : []).values();
  let rows = 0;
  for (const trials of bundles) {
    handOver(run, trials, (isLocal(trials) ? fromHere : fromJob).next().value as FoldResult);
    rows += trials.length * trials[0].split.test.length;
    if (rows < ROWS_PER_PAUSE) continue;
    rows = 0;
    yield;
  }
}

/**
 * Fits each estimator on each split's training rows, and hands `receive` its predictions of the test
 * rows, split after split. It works in batches, so memory is bounded however many fits there are.
 */
export function* fitOnFolds(
  data: TrainingSet,
  estimators: readonly Estimator[],
  { count, splits }: Folds,
  receive: Receiver,
  options: FoldOptions = {},
): Routine<void> {
  const costs = estimators.map(fitsOf);
  const wanted = FITS_PER_THREAD * Number((yield "capacity") ?? 1);
  const run = {
    data,
    estimators,
    costs,
    isLocal: estimators.map(holdsMeta),
    wanted,
    options,
    receive,
  };
  const width = data.task.outputWidth(data);
  const total = count * sum(costs);
  let batch: Trial[] = [];
  let done = 0;
  let size = { fits: 0, cells: 0 };
  const flush = (): Routine<void> => {
    const from = done / total;
    done += size.fits;
    const running = within(from, done / total, runBatch(run, batch));
    batch = [];
    size = { fits: 0, cells: 0 };
    return running;
  };
  let fold = 0;
  let rowsSincePause = 0;
  for (const split of splits) {
    const { train, test } = split;
    size.cells += train.length + test.length;
    for (let index = 0; index < estimators.length; index++) {
      batch.push({ index, fold, split });
      size.fits += costs[index];
      size.cells +=
        test.length * width + (run.isLocal[index] ? train.length * data.features.cols : 0);
      const cells = size.fits < wanted ? MAX_BATCH_CELLS : BATCH_CELLS;
      if (size.fits >= BATCH_FITS || (size.cells >= cells && size.fits >= MIN_BATCH_FITS))
        yield* flush();
    }
    fold++;
    rowsSincePause += train.length + test.length;
    if (rowsSincePause < ROWS_PER_PAUSE) continue;
    rowsSincePause = 0;
    yield;
  }
  if (batch.length > 0) yield* flush();
}
