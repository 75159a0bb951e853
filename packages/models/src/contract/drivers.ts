import type { Job, Routine } from "./routine.js";

/** How long a routine may hold the event loop before timers, input and aborts get their turn. */
const TIME_SLICE_MS = 20;

export interface JobControl {
  readonly signal?: AbortSignal;
  /** Called as items finish, with how many have. */
  readonly onDone?: (count: number) => void;
}

/** Runs jobs somewhere else: on a pool of workers, or perhaps through a job queue. */
export interface Executor {
  /** How many items run at once. */
  readonly threads: number;
  /** The items' results, in their order. An abort rejects with the signal's reason. */
  run<Shared, Item, Result>(job: Job<Shared, Item, Result>, control: JobControl): Promise<Result[]>;
}

export interface RunOptions {
  /**
   * Spreads the work over threads. The result is the same without it.
   * @default none: the work runs on this thread
   */
  readonly pool?: Executor;
  /**
   * Stops the work, which then rejects with the signal's reason.
   * @default none
   */
  readonly signal?: AbortSignal;
  /**
   * Called with the fraction done, which rises to 1.
   * @default none
   */
  readonly onProgress?: (fraction: number) => void;
}

export function runSync<Result>(routine: Routine<Result>): Result {
  for (;;) {
    const step = routine.next();
    if (step.done) return step.value;
  }
}

export async function runAsync<Result>(
  routine: Routine<Result>,
  { pool, signal, onProgress }: RunOptions = {},
): Promise<Result> {
  let reported = 0;
  const report = (fraction: number): void => {
    if (fraction <= reported) return;
    reported = Math.min(fraction, 1);
    onProgress?.(reported);
  };
  try {
    let sliceStart = performance.now();
    for (let answer: unknown; ; ) {
      signal?.throwIfAborted();
      const { done, value } = routine.next(answer);
      answer = undefined;
      if (done) {
        report(1);
        return value;
      }
      if (typeof value === "number") report(value);
      if (typeof value === "object" && pool) {
        const { from, to, items } = value;
        const onDone = (count: number): void => report(from + ((to - from) * count) / items.length);
        answer = await pool.run(value, { signal, onDone });
      }
      if (performance.now() - sliceStart > TIME_SLICE_MS) {
        await new Promise((resume) => (globalThis.setImmediate ?? setTimeout)(resume));
        sliceStart = performance.now();
      }
    }
  } finally {
    // Runs the routine's own `finally` blocks when it was cut short.
    routine.return(undefined as never);
  }
}
