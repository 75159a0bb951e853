// Ways to combine routines.
import type { Processor, Routine } from "./job.js";

/** A pause passes through every routine around it, which adds up over thousands of small fits. */
const LEAST_MS_BETWEEN_PAUSES = 1;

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
        const { job, deadline } = value;
        step = part.next(yield { job, from: scale(value.from), to: scale(value.to), deadline });
      } else {
        step = part.next(yield value === undefined ? value : scale(value));
      }
    }
  } finally {
    part.return(undefined as never);
  }
}

/** Runs a routine where there is no pool, so that it asks for none, and pauses only now and then. */
function* withoutPool<Result>(part: Routine<Result>): Routine<Result> {
  try {
    for (let resumed = performance.now(); ; ) {
      const { done, value } = part.next();
      if (done) return value;
      if (performance.now() - resumed < LEAST_MS_BETWEEN_PAUSES) continue;
      yield typeof value === "object" ? undefined : value;
      resumed = performance.now();
    }
  } finally {
    part.return(undefined as never);
  }
}

/** Runs a processor on each item, on the pool if there is one. Results are in the items' order. */
export function* fanOut<Shared, Item, Result>(
  processor: Processor<Shared, Item, Result>,
  shared: Shared,
  items: readonly Item[],
): Routine<Result[]> {
  const job = {
    parts: [{ processor: processor.name, shared }],
    items: items.map((item) => [0, item] as const),
  };
  const handedOut = yield { job, from: 0, to: 1 };
  if (handedOut) return handedOut as Result[];

  const runner = processor.open(shared);
  try {
    const results: Result[] = [];
    for (let i = 0; i < items.length; i++) {
      // A pool would have taken several items. A single one stays here, and may use it in turn.
      const part = items.length > 1 ? withoutPool(runner.run(items[i])) : runner.run(items[i]);
      results.push(yield* within(i / items.length, (i + 1) / items.length, part));
      yield (i + 1) / items.length;
    }
    return results;
  } finally {
    runner.close?.();
  }
}
