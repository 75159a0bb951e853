import { SepalError, showList } from "@sepal/linalg";
import { resolveOptions } from "@sepal/linalg/options";
import type { Executor, JobControl } from "../../runtime/drivers.js";
import type { Job } from "../../runtime/job.js";
import { JobRun } from "../../workers/job-run.js";
import { Pool } from "../../workers/pool.js";
import { isWholeFits } from "../check-job.js";
import { type QueueOptions, queueRules, type WorkerInfo } from "../options.js";
import { parseAddress } from "../server/address.js";
import { arithmeticHere } from "../server/roster.js";
import { Session } from "./session.js";

/** Workers on other machines, for the `pool` option of cross-validation, searches and `fitAsync`. */
export interface Queue extends Executor {
  /** The server's address, without the user's name and password. */
  readonly address: string;
  /** The threads of all `workers`. `threads` are those of this machine. */
  readonly capacity: number;
  /** The workers that are alive, and have this version. */
  readonly workers: readonly WorkerInfo[];
  readonly warnings: readonly string[];
  /** Takes this client's jobs and tables off the server. Calls that are still running reject. */
  close(): Promise<void>;
}

class Client implements Queue {
  readonly address: string;
  /** For what divides a single fit or prediction, which would lose more on a network than it gains. */
  readonly #pool: Pool;
  readonly #connect: () => Promise<Session>;
  #session: Session;
  #reconnecting: Promise<void> | undefined;
  #closing: Promise<void> | undefined;

  constructor(session: Session, connect: () => Promise<Session>, pool: Pool) {
    this.address = session.link.label;
    this.#session = session;
    this.#connect = connect;
    this.#pool = pool;
  }

  get threads(): number {
    return this.#pool.threads;
  }

  get memoryOwner(): object | undefined {
    return this.#pool.memoryOwner;
  }

  get capacity(): number {
    return this.#session.threads;
  }

  get workers(): WorkerInfo[] {
    return this.#session.workers.map(({ name, threads, version }) => ({ name, threads, version }));
  }

  get warnings(): string[] {
    const here = arithmeticHere();
    const others = this.#session.workers.filter(({ arithmetic }) => arithmetic !== here);
    if (others.length === 0) return [];
    return [
      `Functions such as Math.exp round differently on ${showList(others.map(({ name }) => name))}, so results may differ from this machine's in their last digits. For the same bits, use one version of Node and one kind of processor.`,
    ];
  }

  async run(job: Job, control: JobControl = {}): Promise<unknown[]> {
    const { signal } = control;
    this.#checkOpen();
    if (!isWholeFits(job)) return this.#pool.run(job, control);
    if (this.#session.link.ended.aborted) await this.#reconnect();
    signal?.throwIfAborted();
    if (job.items.length === 0) return [];
    const run = new JobRun(job, control, undefined);
    signal?.addEventListener("abort", () => run.fail(signal.reason), { signal: run.ended });
    return this.#session.run(run);
  }

  close(): Promise<void> {
    this.#closing ??= this.#close();
    return this.#closing;
  }

  async #close(): Promise<void> {
    const reason = new SepalError("worker-failed", "The queue was closed before its job ended.");
    await this.#reconnecting?.catch(() => undefined);
    await Promise.all([this.#session.close(reason), this.#pool.close()]);
  }

  #checkOpen(): void {
    if (!this.#closing) return;
    throw new SepalError("worker-failed", "The queue is closed. Call connectQueue() again.");
  }

  /** A lost server fails the calls that were running, and not those that come later. */
  async #reconnect(): Promise<void> {
    this.#reconnecting ??= this.#connect()
      .then((session) => {
        this.#session = session;
      })
      .finally(() => {
        this.#reconnecting = undefined;
      });
    await this.#reconnecting;
    this.#checkOpen();
  }
}

/**
 * Connects to the Redis or Valkey server at `address`, and resolves once it has found a worker.
 * An idle queue does not keep a process running.
 */
export async function connectQueue(address: string, options?: QueueOptions): Promise<Queue> {
  const { password, timeout, ...own } = resolveOptions("connectQueue", queueRules(), options);
  const server = parseAddress(address, password);
  const connect = (): Promise<Session> => Session.open(server, timeout);
  return new Client(await connect(), connect, new Pool(own));
}
