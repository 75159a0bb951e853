import { SepalError } from "@sepal/linalg";
import { type OptionRules, resolveOptions, rules } from "@sepal/linalg/options";
import { countCores, startWorker } from "#spawn";
import { type Executor, type JobControl, runAsync } from "../runtime/drivers.js";
import type { Job } from "../runtime/job.js";
import type { AnyWorker } from "./connection.js";
import { JobRun } from "./job-run.js";
import { KeptModel, modelOf } from "./kept-model.js";
import { SharedMemory } from "./shared-memory.js";
import { cannotStart, Thread } from "./thread.js";

const MAX_THREADS = 256;
/** How long small jobs run on the caller's thread before workers are worth starting. */
const PATIENCE_MS = 30;

export interface PoolOptions {
  /**
   * The most workers that run at once.
   * @default the number of cores
   */
  readonly threads?: number;
  /**
   * Starts one worker, whose file calls `serve` from `@sepal/models/worker` with your own estimators.
   * @default a worker that knows the built-in estimators
   */
  readonly worker?: () => AnyWorker;
}

/** Worker threads for `fitAsync`, `predictAsync`, cross-validation and searches. */
export class Pool implements Executor {
  readonly threads: number;
  /** A page has shared memory only if it is cross-origin isolated. */
  memoryOwner: object | undefined = typeof SharedArrayBuffer === "function" ? {} : undefined;
  readonly #startWorker: () => AnyWorker;
  readonly #workers = new Set<Thread>();
  /** Unfinished jobs, with the one that has waited longest for a worker first. */
  readonly #runs = new Set<JobRun>();
  /** Callers of `start` that are waiting. */
  #starts: { resolve(): void; reject(reason: unknown): void }[] = [];
  readonly #memory = this.memoryOwner && new SharedMemory();
  #model: KeptModel | undefined;
  #patience = PATIENCE_MS;
  #isClosed = false;

  constructor({ threads, worker }: Required<PoolOptions>) {
    this.threads = threads;
    this.#startWorker = worker;
  }

  async run(job: Job, control: JobControl = {}): Promise<unknown[]> {
    const { signal } = control;
    this.#checkOpen();
    signal?.throwIfAborted();
    if (job.items.length === 0) return [];
    const run = new JobRun(job, control, this.#memory, this.#keepModel(job));
    const startsHere =
      run.mayStartHere &&
      !this.#hasReadyWorker() &&
      [...this.#runs].every(({ ended }) => ended.aborted);
    const abort = (): void => run.fail(signal?.reason);
    signal?.addEventListener("abort", abort);
    this.#runs.add(run);
    if (startsHere) this.#beginHere(run);
    else this.#wakeWorkers();
    try {
      return await run.result;
    } finally {
      signal?.removeEventListener("abort", abort);
      this.#retire(run);
    }
  }

  /** Starts all workers now, and resolves when they are ready. Jobs otherwise start them. */
  async start(): Promise<void> {
    this.#checkOpen();
    await new Promise<void>((resolve, reject) => {
      this.#starts.push({ resolve, reject });
      this.#wakeWorkers();
    });
  }

  /** Stops the workers. Jobs that are still running reject. */
  async close(): Promise<void> {
    this.#isClosed = true;
    this.#failAll(new SepalError("worker-failed", "The pool was closed before its job ended."));
    this.#model = undefined;
    this.#memory?.clear();
    this.memoryOwner &&= {};
    await Promise.all([...this.#workers].map((thread) => this.#remove(thread)));
  }

  #checkOpen(): void {
    if (!this.#isClosed) return;
    throw new SepalError("worker-failed", "The pool is closed. Make another with createPool().");
  }

  #keepModel(job: Job): KeptModel | undefined {
    const model = modelOf(job);
    if (!model) return undefined;
    if (this.#model?.isOf(model)) return this.#model;
    const earlier = this.#model;
    this.#model = new KeptModel(model, this.#memory);
    earlier?.release();
    return this.#model;
  }

  #hasReadyWorker(): boolean {
    return [...this.#workers].some((thread) => thread.isReady);
  }

  /** Works on this thread until a worker is ready, so that a small job never waits for one. */
  async #beginHere(run: JobRun): Promise<void> {
    if (this.#patience <= 0) {
      this.#wakeWorkers();
      // Without a turn of the event loop, a series of jobs would never hear that a worker is ready.
      await new Promise((resume) => setTimeout(resume));
    }
    const began = performance.now();
    const timer = setTimeout(() => this.#wakeWorkers(), Math.max(0, this.#patience));
    try {
      const routine = run.runHere(() => !this.#hasReadyWorker());
      await runAsync(routine, { signal: run.ended });
    } catch (error) {
      run.fail(error);
    }
    clearTimeout(timer);
    this.#patience -= performance.now() - began;
    if (run.waiting > 0) this.#wakeWorkers();
  }

  #wakeWorkers(): void {
    this.#patience = 0;
    this.#dispatch();
  }

  /** Gives each free worker a batch, from each job in turn, and starts more where they would help. */
  #dispatch(): void {
    if (this.#isClosed) return;
    for (const thread of this.#workers) this.#feed(thread);
    if (this.#patience <= 0) this.#addWorkers();
    if ([...this.#workers].every((thread) => thread.isReady)) {
      for (const { resolve } of this.#starts.splice(0)) resolve();
    }
    const isBusy = this.#runs.size > 0 || this.#starts.length > 0;
    for (const thread of this.#workers) thread.keepAlive(isBusy);
  }

  #feed(thread: Thread): void {
    for (const run of this.#runs) {
      if (!thread.isReady || thread.claim) return;
      if (run.waiting === 0) continue;
      this.#runs.delete(run);
      this.#runs.add(run);
      try {
        thread.give(run.claim(this.threads));
      } catch (error) {
        run.fail(error);
      }
    }
  }

  #addWorkers(): void {
    let wanted = this.#starts.length > 0 ? this.threads : 0;
    for (const run of this.#runs) wanted += run.waiting;
    for (const thread of this.#workers) if (thread.claim) wanted++;
    try {
      while (this.#workers.size < Math.min(wanted, this.threads)) {
        const thread: Thread = new Thread(this.#startWorker(), {
          onFree: () => this.#dispatch(),
          onDeath: (error) => this.#bury(thread, error),
          onHelpWanted: (job) => thread.claim && this.#help(thread.claim.run, job),
        });
        this.#workers.add(thread);
      }
    } catch (cause) {
      this.#failAll(cannotStart((cause as Error).message, cause));
    }
  }

  /** Runs the helpers of a worker's item. They end with its job, and it fails with them. */
  #help(run: JobRun, job: Job): void {
    this.run(job, { signal: run.ended }).catch((error) => run.fail(error));
  }

  #bury(thread: Thread, error: SepalError): void {
    this.#remove(thread);
    if (thread.isReady) {
      thread.claim?.run.fail(error);
    } else {
      // Workers that began with it would fail in the same way, and so fail the next job.
      for (const other of this.#workers) if (!other.isReady) this.#remove(other);
      this.#failAll(error);
    }
    this.#dispatch();
  }

  /** A worker that is still busy with a job that has ended is stopped, since it may never pause. */
  #retire(run: JobRun): void {
    this.#runs.delete(run);
    for (const thread of this.#workers) {
      if (thread.claim?.run === run) this.#remove(thread);
      else thread.forget(run);
    }
    this.#dispatch();
  }

  #remove(thread: Thread): Promise<unknown> {
    this.#workers.delete(thread);
    return thread.stop();
  }

  #failAll(error: SepalError): void {
    for (const run of this.#runs) run.fail(error);
    for (const { reject } of this.#starts.splice(0)) reject(error);
  }
}

export function poolRules(): OptionRules<PoolOptions> {
  const starter = rules.rule<() => AnyWorker>(
    "a function that returns a new Worker",
    (value) => typeof value === "function",
  );
  return {
    threads: [rules.integer(1, MAX_THREADS), Math.min(countCores(), MAX_THREADS)],
    worker: [starter, startWorker],
  };
}

/** A pool of threads. Its workers start when work needs them, and do not keep a process running. */
export function createPool(options?: PoolOptions): Pool {
  return new Pool(resolveOptions("createPool", poolRules(), options));
}
