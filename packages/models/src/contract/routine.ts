/**
 * Work that can pause, written once for `fit` and `fitAsync`. It yields at least every 50 ms or so:
 * the fraction done, nothing if it cannot say, or a job (through `fanOut`).
 */
export type Routine<Result> = Generator<number | undefined | Job, Result, unknown>;

/**
 * Work in independent items, which may run on other threads. What it shares, its items and its
 * results are plain data, specs and models.
 */
export interface Task<Shared, Item, Result> {
  /** How a worker finds the task. */
  readonly name: string;
  /** Called once on each thread that takes part, to prepare what all items use. */
  open(shared: Shared): TaskRunner<Item, Result>;
}

export interface TaskRunner<Item, Result> {
  /** The result must not depend on which items ran before. */
  run(item: Item): Routine<Result>;
  close?(): void;
}

export interface Job<Shared = unknown, Item = unknown, Result = unknown> {
  readonly task: Task<Shared, Item, Result>;
  readonly shared: Shared;
  readonly items: readonly Item[];
  /** The routine's progress before and after the job. */
  readonly from: number;
  readonly to: number;
}

function isRoutine<Result>(value: Result | Routine<Result>): value is Routine<Result> {
  return typeof (value as Partial<Routine<Result>> | undefined)?.next === "function";
}

/** Lets a definition's `fit` be a plain function or a routine. */
export function* resultOf<Result>(value: Result | Routine<Result>): Routine<Result> {
  return isRoutine(value) ? yield* value : value;
}

/** Runs a part of a larger routine, whose progress goes from `from` to `to` meanwhile. */
export function* within<Result>(from: number, to: number, part: Routine<Result>): Routine<Result> {
  const scale = (fraction: number): number => from + (to - from) * fraction;
  try {
    for (let step = part.next(); ; ) {
      if (step.done) return step.value;
      const { value } = step;
      if (typeof value === "object") {
        step = part.next(yield { ...value, from: scale(value.from), to: scale(value.to) });
      } else {
        step = part.next(yield value === undefined ? value : scale(value));
      }
    }
  } finally {
    part.return(undefined as never);
  }
}

/** Runs a task on each item, on the pool if there is one. Results are in the items' order. */
export function* fanOut<Shared, Item, Result>(
  task: Task<Shared, Item, Result>,
  shared: Shared,
  items: readonly Item[],
): Routine<Result[]> {
  // A driver with an executor answers a job with its results. Any other answers with nothing.
  const handedOut = items.length > 1 && (yield { task, shared, items, from: 0, to: 1 });
  if (handedOut) return handedOut as Result[];

  const runner = task.open(shared);
  try {
    const results: Result[] = [];
    for (let i = 0; i < items.length; i++) {
      results.push(yield* within(i / items.length, (i + 1) / items.length, runner.run(items[i])));
      yield (i + 1) / items.length;
    }
    return results;
  } finally {
    runner.close?.();
  }
}
