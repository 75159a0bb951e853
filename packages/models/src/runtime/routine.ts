// Ways to combine routines.
import type { Processor, Routine } from "./job.js";

/** A pause passes through every routine around it, which adds up over thousands of small fits. */
const LEAST_MS_BETWEEN_PAUSES = 1;

export function isRoutine<Result>(value: Result | Routine<Result>): value is Routine<Result> {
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
        step = part.next(yield typeof value === "number" ? scale(value) : value);
      }
    }
  } finally {
    part.return(undefined as never);
  }
}

/** Offers items to the pool. Undefined if there is none, or only one item. */
export function* handOut<Result>(
  processor: string,
  shared: unknown,
  items: readonly unknown[],
): Routine<Result[] | undefined> {
  const job = { parts: [{ processor, shared }], items: items.map((item) => [0, item] as const) };
  return (yield { job, from: 0, to: 1 }) as Result[] | undefined;
}

/** Runs a processor on each item, on the pool if there is one. Results are in the items' order. */
export function* fanOut<Shared, Item, Result>(
  processor: Processor<Shared, Item, Result>,
  shared: Shared,
  items: readonly Item[],
): Routine<Result[]> {
  const handedOut = yield* handOut<Result>(processor.name, shared, items);
  if (handedOut) return handedOut;

  const runner = processor.open(shared);
  let part: Routine<Result> | undefined;
  try {
    // A pool would have taken several items. A single one stays here, and may use it in turn.
    if (items.length === 1) return [yield* runner.run(items[0])];
    const results: Result[] = [];
    for (let i = 0; i < items.length; i++) {
      part = runner.run(items[i]);
      let paused = performance.now();
      let step = part.next();
      for (; !step.done; step = part.next()) {
        if (performance.now() - paused < LEAST_MS_BETWEEN_PAUSES) continue;
        yield typeof step.value === "number" ? (i + step.value) / items.length : undefined;
        paused = performance.now();
      }
      results.push(step.value);
      yield (i + 1) / items.length;
    }
    return results;
  } finally {
    part?.return(undefined as never);
    runner.close?.();
  }
}
