// Work that can pause, and work that can leave the thread.

/**
 * Work that can pause, written once for `fit` and `fitAsync`. It yields at least every 50 ms or so:
 * the fraction done, nothing if it cannot say, a job (through `fanOut`), a request for helpers
 * (through `findHelpers`), or "capacity", which asks how many whole fits could run at once.
 */
export type Routine<Result> = Generator<
  number | undefined | JobRequest | "helpers" | "capacity",
  Result,
  unknown
>;

/** The code behind a job. What it shares, its items and its results are plain data and estimators. */
export interface Processor<Shared, Item, Result> {
  /** How a worker finds it. */
  readonly name: string;
  /** Its items wait for the caller's thread, so they must never run on it. */
  readonly blocks?: boolean;
  /** Prepares what all items use. Each thread that takes part calls it. */
  open(shared: Shared): Runner<Item, Result>;
}

/** Declare `run` once, not inside `open`: V8 builds a prototype for each new generator function. */
export interface Runner<Item, Result> {
  /** The result must not depend on which items ran before. */
  run(item: Item): Routine<Result>;
  close?(): void;
}

export type AnyProcessor = Processor<never, never, unknown>;

/** An item, with the index of the part that it belongs to. */
export type JobItem = readonly [part: number, item: unknown];

/** Independent items, as data. Routines that run side by side each add a part to one job. */
export interface Job {
  readonly parts: readonly { readonly processor: string; readonly shared: unknown }[];
  readonly items: readonly JobItem[];
}

/** A driver with an executor answers this with the items' results. Any other answers with nothing. */
export interface JobRequest {
  readonly job: Job;
  /** The routine's progress before and after the job. */
  readonly from: number;
  readonly to: number;
  /** When, by `performance.now()`, the driver is to give the job up and answer with nothing. */
  readonly deadline?: number;
}

/** Threads that share memory with a routine's own, and can work beside it. */
export interface Helpers {
  /** At least 1. */
  readonly count: number;
  /** Lives as long as they do, as a key for the memory that is kept for them. */
  readonly owner: object;
  /** Starts a job and does not wait for it. If it fails, the driver ends the routine with its error. */
  start(job: Job): void;
}

/** Runs any of a job's items. Those of a part are neighbours, so one part is open at a time. */
export function openJob(
  parts: Job["parts"],
  find: (name: string) => AnyProcessor,
): Required<Runner<JobItem, unknown>> {
  let current: { part: number; runner: Runner<never, unknown> } | undefined;
  const close = (): void => {
    current?.runner.close?.();
    current = undefined;
  };
  return {
    run([part, item]) {
      if (current?.part !== part) {
        close();
        current = { part, runner: find(parts[part].processor).open(parts[part].shared as never) };
      }
      return current.runner.run(item as never);
    },
    close,
  };
}
