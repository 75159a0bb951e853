import type { AnyFactory } from "../contract/fitted.js";
import type { JobControl } from "../runtime/drivers.js";
import { fromFailure } from "../runtime/failure.js";
import type { Job, Routine } from "../runtime/job.js";
import { openJob } from "../runtime/job.js";
import { type KeptModel, withModel } from "./kept-model.js";
import { type Batch, type BatchResult, type Packed, pack, unpack } from "./messages.js";
import { findProcessor, PROCESSORS } from "./processors.js";
import type { SharedMemory } from "./shared-memory.js";
import { type Span, WaitingItems } from "./waiting-items.js";

/** Long beside a message's round trip, and short enough for smooth progress. */
const BATCH_MS = 25;
/** Items may get slower as a job goes on, so a few quick ones are not trusted far. */
const BATCH_GROWTH = 4;
/** With more data than this, a single step could hold the caller's thread for too long. */
const SMALL_JOB_BYTES = 1_000_000;

/** Consecutive items that one thread is running. */
export interface Claim extends Span {
  readonly run: JobRun;
  readonly helperCount?: number;
}

let jobCount = 0;

/** One job on its way through a pool: which items are out, and what has come back. */
export class JobRun {
  readonly id = jobCount++;
  readonly result: Promise<unknown[]>;
  readonly #job: Job;
  readonly #control: JobControl;
  readonly #shared: Packed;
  readonly #model: KeptModel | undefined;
  readonly #estimators = new Map<string, AnyFactory>();
  readonly #results: unknown[];
  readonly #waiting: WaitingItems;
  readonly #claims = new Set<Claim>();
  readonly #ending = new AbortController();
  #settle!: { resolve(results: unknown[]): void; reject(reason: unknown): void };
  #done = 0;
  #batchSize = 1;
  /** The failure with the lowest index so far. */
  #failed: { index: number; error: unknown } | undefined;

  constructor(job: Job, control: JobControl, memory: SharedMemory | undefined, model?: KeptModel) {
    this.#job = job;
    this.#control = control;
    this.#shared = this.#pack(model ? withModel(job.parts, null) : job.parts, memory);
    this.#model = model;
    model?.hold();
    this.ended.addEventListener("abort", () => {
      for (const buffer of this.#shared.borrowed) memory?.takeBack(buffer);
      model?.release();
    });
    this.#waiting = new WaitingItems(job.items.length);
    this.#results = new Array(job.items.length);
    this.result = new Promise((resolve, reject) => {
      this.#settle = { resolve, reject };
    });
  }

  /** Aborts when the job has its result or its error. */
  get ended(): AbortSignal {
    return this.#ending.signal;
  }

  /** How many items have yet to go out. */
  get waiting(): number {
    return this.ended.aborted ? 0 : this.#waiting.count;
  }

  /**
   * Whether the caller's thread may begin it. Users' own code always goes to a worker: it may never
   * pause, and a pool that does not know it should say so on small data too.
   */
  get mayStartHere(): boolean {
    const packs = this.#model ? [this.#shared, this.#model.packed] : [this.#shared];
    const bytes = packs.reduce((sum, packed) => sum + packed.bytes, 0);
    const isBuiltIn = this.#job.parts.every(({ processor }) =>
      PROCESSORS.some(({ name, blocks }) => name === processor && !blocks),
    );
    return (
      bytes <= SMALL_JOB_BYTES &&
      isBuiltIn &&
      packs.every(({ estimators }) => estimators.length === 0)
    );
  }

  /** The next items for one of `threads`. Batches shrink towards the end, so all end together. */
  claim(threads: number): Claim {
    return this.#take(Math.min(this.#batchSize, Math.ceil(this.waiting / (2 * threads))), threads);
  }

  batchOf({ start, end, helperCount }: Claim, isFirst: boolean): Batch {
    const items = this.#pack(this.#job.items.slice(start, end)).plain;
    const batch = { job: this.id, items, ...(helperCount && { helperCount }) };
    if (!isFirst) return batch;
    const model = this.#model && { id: this.#model.id, plain: this.#model.packed.plain };
    return { ...batch, parts: this.#shared.plain, ...(model && { model }) };
  }

  /** The next batch follows this one, and is sized by how long this one took. */
  pace(claim: Claim, { milliseconds }: BatchResult): void {
    const growth = Math.min(BATCH_GROWTH, BATCH_MS / milliseconds);
    this.#batchSize = Math.ceil((claim.end - claim.start) * growth);
    this.#waiting.resumeAfter(claim);
  }

  receive(claim: Claim, { results, failure, isRemote }: BatchResult): void {
    try {
      const values = unpack(results, [...this.#estimators.values()], isRemote) as unknown[];
      this.#record(claim, values, failure && { error: fromFailure(failure) });
    } catch (error) {
      this.fail(error);
    }
  }

  /** Runs items on the caller's thread, one at a time, for as long as `wanted` holds. */
  *runHere(wanted: () => boolean): Routine<void> {
    const { parts, items } = this.#job;
    const runner = openJob(parts, findProcessor);
    try {
      while (this.waiting > 0 && wanted()) {
        const claim = this.#take(1);
        const results: unknown[] = [];
        let failure: { error: unknown } | undefined;
        try {
          results.push(yield* runner.run(items[claim.start]));
        } catch (error) {
          failure = { error };
        }
        this.#waiting.resumeAfter(claim);
        this.#record(claim, results, failure);
        yield;
      }
    } finally {
      runner.close();
    }
  }

  /** Ends the job at once. */
  fail(reason: unknown): void {
    this.#settle.reject(reason);
    this.#ending.abort();
  }

  #pack(value: unknown, memory?: SharedMemory): Packed {
    const packed = pack(value, memory);
    for (const factory of packed.estimators) this.#estimators.set(factory.kind, factory);
    return packed;
  }

  /** Where the items are fewer than the threads, each may have its share of the others as helpers. */
  #take(count: number, threads = 1): Claim {
    const span = this.#waiting.take(count);
    const share = Math.floor((threads + span.start) / this.#job.items.length);
    const claim = { run: this, ...span, helperCount: Math.max(0, share - 1) };
    this.#claims.add(claim);
    return claim;
  }

  #record(claim: Claim, results: readonly unknown[], failure?: { error: unknown }): void {
    if (this.ended.aborted) return;
    this.#claims.delete(claim);
    let index = claim.start;
    for (const result of results) this.#results[index++] = result;
    if (failure && !(this.#failed && this.#failed.index < index)) {
      this.#failed = { index, error: failure.error };
      this.#waiting.dropFrom(index);
    }
    const failed = this.#failed;
    if (failed) {
      // One thread would stop at the first item that fails, so earlier ones have to finish.
      const areLater = [...this.#claims].every(({ start }) => start > failed.index);
      if (areLater && this.waiting === 0) this.fail(failed.error);
      return;
    }
    this.#done += results.length;
    this.#control.onDone?.(this.#done);
    if (this.#done < this.#results.length) return;
    this.#settle.resolve(this.#results);
    this.#ending.abort();
  }
}
