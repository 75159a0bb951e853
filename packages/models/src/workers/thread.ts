import { printable, SepalError } from "@sepal/linalg";
import { connect } from "#spawn";
import type { AnyWorker, Connection } from "./connection.js";
import type { Claim, JobRun } from "./job-run.js";
import type { Outcome } from "./messages.js";

/** Time enough to fetch the worker's file over a slow network. */
const START_TIMEOUT_MS = 30_000;

interface ThreadEvents {
  /** It can take a batch: it has started, or has finished the last one. */
  onFree(): void;
  onDeath(error: SepalError): void;
}

export function cannotStart(reason: string, cause?: unknown): SepalError {
  return new SepalError(
    "worker-failed",
    `A worker could not start: ${printable(reason)}. Its file must exist and call serve() from @sepal/models/worker. If a bundler left it out, name your own with createPool({ worker }).`,
    { cause },
  );
}

/** A worker, as the pool sees it. It runs one batch at a time, so stopping it harms one job only. */
export class Thread {
  isReady = false;
  /** What it is running now. */
  claim: Claim | undefined;
  readonly #connection: Connection;
  readonly #events: ThreadEvents;
  readonly #opened = new Set<JobRun>();
  readonly #timeout: AbortSignal;
  #isStopped = false;

  constructor(worker: AnyWorker, events: ThreadEvents) {
    this.#events = events;
    this.#connection = connect(worker, {
      onReply: (reply) => {
        if (this.#isStopped) return;
        this.isReady = true;
        if ("ready" in reply) events.onFree();
        else this.#finish(reply);
      },
      onEnd: (reason, cause) => this.#die(reason, cause),
    });
    // Unlike a plain timer, this does not keep the process running.
    this.#timeout = AbortSignal.timeout(START_TIMEOUT_MS);
    this.#timeout.onabort = (): void => {
      if (!this.isReady) this.#die(`it did not answer in ${START_TIMEOUT_MS / 1000} seconds`);
    };
  }

  give(claim: Claim): void {
    const { run } = claim;
    this.#connection.send(run.batchOf(claim, !this.#opened.has(run)));
    this.#opened.add(run);
    this.claim = claim;
  }

  /** Lets the worker free what it holds for a job. */
  forget(run: JobRun): void {
    if (this.#opened.delete(run)) this.#connection.send({ close: run.id });
  }

  keepAlive(wanted: boolean): void {
    this.#connection.keepAlive(wanted);
  }

  stop(): Promise<unknown> {
    this.#isStopped = true;
    this.#timeout.onabort = null;
    return this.#connection.stop();
  }

  #finish(outcome: Outcome): void {
    const { claim } = this;
    if (!claim) return;
    this.claim = undefined;
    claim.run.pace(claim, outcome);
    // The next batch goes out first, so that the worker does not wait while this one is read.
    if (!outcome.failure) this.#events.onFree();
    claim.run.receive(claim, outcome);
    if (outcome.failure) this.#events.onFree();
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
