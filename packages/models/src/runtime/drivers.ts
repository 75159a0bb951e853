import type { Helpers, Job, JobRequest, Routine } from "./job.js";

/** How long a routine may hold the event loop before timers, input and aborts get their turn. */
const TIME_SLICE_MS = 20;

export interface JobControl {
  readonly signal?: AbortSignal;
  /** Called as items finish, with how many have. */
  readonly onDone?: (count: number) => void;
}

/** Runs jobs somewhere else, such as on a pool of workers. */
export interface Executor {
  /** How many items run at once. */
  readonly threads: number;
  /** How many whole fits run at once, where other machines make that differ from `threads`. */
  readonly capacity?: number;
  /** Present if its threads can share memory with the caller's. It lives as long as they do. */
  readonly memoryOwner?: object;
  /** The items' results, in their order. An abort rejects with the signal's reason. */
  run(job: Job, control: JobControl): Promise<unknown[]>;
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

/** The names in `RunOptions`, for callers that refuse unknown options. */
export const RUN_OPTIONS = ["pool", "signal", "onProgress"] as const;

export function runSync<Result>(routine: Routine<Result>, helpers?: Helpers): Result {
  let step = routine.next();
  while (!step.done) step = routine.next(step.value === "helpers" ? helpers : undefined);
  return step.value;
}

/** The caller's thread works too, so it takes the place of one of the pool's. */
function helpersIn(pool: Executor, failures: unknown[]): Helpers | undefined {
  const { threads, memoryOwner: owner } = pool;
  if (!owner || threads < 2) return undefined;
  const start = (job: Job): unknown => pool.run(job, {}).catch((error) => failures.push(error));
  return { count: threads - 1, owner, start };
}

async function runJob(
  { job, from, to, deadline }: JobRequest,
  pool: Executor,
  signal: AbortSignal | undefined,
  report: (fraction: number) => void,
): Promise<unknown[] | undefined> {
  const onDone = (count: number): void => report(from + ((to - from) * count) / job.items.length);
  if (deadline === undefined) return pool.run(job, { signal, onDone });
  const late = AbortSignal.timeout(Math.max(0, Math.ceil(deadline - performance.now())));
  try {
    return await pool.run(job, {
      signal: AbortSignal.any(signal ? [signal, late] : [late]),
      onDone,
    });
  } catch (error) {
    if (error !== late.reason) throw error;
    return undefined;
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
  const failures: unknown[] = [];
  try {
    let sliceStart = performance.now();
    for (let answer: unknown; ; ) {
      signal?.throwIfAborted();
      if (failures.length > 0) throw failures[0];
      const { done, value } = routine.next(answer);
      answer = value === "helpers" ? pool && helpersIn(pool, failures) : undefined;
      if (value === "capacity") answer = pool?.capacity ?? pool?.threads;
      if (done) {
        report(1);
        return value;
      }
      if (typeof value === "number") report(value);
      // A single item stays here, where it can itself use the pool.
      if (typeof value === "object" && pool && value.job.items.length > 1) {
        answer = await runJob(value, pool, signal, report);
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
