import { printable, SepalError } from "@sepal/linalg";
import { connect } from "#spawn";
import type { Job } from "../runtime/job.js";
import type { AnyWorker, Connection } from "./connection.js";
import type { Claim } from "./job-run.js";
import type { Batch, BatchResult } from "./messages.js";

/** Time enough to fetch the worker's file over a slow network. */
const START_SECONDS = 30;

/** Where a thread's batches come from and their results go: a pool's job, or a queue's. */
export interface BatchSource<Work> {
  readonly id: number;
  batchOf(claim: Work, isFirst: boolean): Batch;
  pace?(claim: Work, result: BatchResult): void;
  receive(claim: Work, result: BatchResult): void;
}

interface ThreadEvents {
  /** It can take a batch: it has started, or has finished the last one. */
  onFree(): void;
  onDeath(error: SepalError): void;
  /** Its item wants other workers to run this job beside it. */
  onHelpWanted?(job: Job): void;
}

export function cannotStart(reason: string, cause?: unknown): SepalError {
  return new SepalError(
    "worker-failed",
    `A worker could not start: ${printable(reason)}. Its file must exist and call serve() from @sepal/models/worker. If a bundler left it out, name your own with createPool({ worker }).`,
    { cause },
  );
}

/** A worker, as the pool sees it. It runs one batch at a time, so stopping it harms one job only. */
export class Thread<Work extends { readonly run: BatchSource<Work> } = Claim> {
  isReady = false;
  /** What it is running now. */
  claim: Work | undefined;
  readonly #connection: Connection;
  readonly #events: ThreadEvents;
  readonly #opened = new Set<BatchSource<Work>>();
  #tick: AbortSignal | undefined;
  #isStopped = false;

  constructor(worker: AnyWorker, events: ThreadEvents) {
    this.#events = events;
    this.#connection = connect(worker, {
      onReply: (reply) => {
        if (this.#isStopped) return;
        this.isReady = true;
        if ("ready" in reply) events.onFree();
        else if ("helpWanted" in reply) events.onHelpWanted?.(reply.helpWanted);
        else this.#finish(reply);
      },
      onEnd: (reason, cause) => this.#die(reason, cause),
    });
    this.#awaitStart(START_SECONDS);
  }

  give(claim: Work): void {
    const { run } = claim;
    this.#connection.send(run.batchOf(claim, !this.#opened.has(run)));
    this.#opened.add(run);
    this.claim = claim;
  }

  /** Lets the worker free what it holds for a job. */
  forget(run: BatchSource<Work>): void {
    if (this.#opened.delete(run)) this.#connection.send({ close: run.id });
  }

  keepAlive(wanted: boolean): void {
    this.#connection.keepAlive(wanted);
  }

  stop(): Promise<unknown> {
    this.#isStopped = true;
    return this.#connection.stop();
  }

  /** Counts ticks and not the clock, so time that the caller's thread spends busy is not held against it. */
  #awaitStart(seconds: number): void {
    if (this.isReady || this.#isStopped) return;
    if (seconds === 0) {
      this.#die(`it did not answer in ${START_SECONDS} seconds`);
      return;
    }
    // Unlike a plain timer, this does not keep the process running.
    this.#tick = AbortSignal.timeout(1000);
    this.#tick.onabort = (): void => this.#awaitStart(seconds - 1);
  }

  #finish(result: BatchResult): void {
    const { claim } = this;
    if (!claim) return;
    this.claim = undefined;
    claim.run.pace?.(claim, result);
    // The next batch goes out first, so that the worker does not wait while this one is read.
    if (!result.failure) this.#events.onFree();
    claim.run.receive(claim, result);
    if (result.failure) this.#events.onFree();
  }

  #die(reason: string, cause?: unknown): void {
    if (this.#isStopped) return;
    const message = `A worker stopped during its job: ${printable(reason)}. If memory ran out, use fewer threads.`;
    this.#events.onDeath(
      this.isReady
        ? new SepalError("worker-failed", message, { cause })
        : cannotStart(reason, cause),
    );
  }
}
