// Ways to combine routines.
import type { Processor, Routine } from "./job.js";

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
      results.push(yield* within(i / items.length, (i + 1) / items.length, runner.run(items[i])));
      yield (i + 1) / items.length;
    }
    return results;
  } finally {
    runner.close?.();
  }
}
