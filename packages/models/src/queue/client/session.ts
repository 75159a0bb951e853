// A client's time on the server, from connecting until it closes or loses the server.
import { randomUUID } from "node:crypto";
import { SepalError, show, showList } from "@sepal/linalg";
import type { Queue } from "bullmq";
import type { JobRun } from "../../workers/job-run.js";
import { type JobData, KEYS, PREFIX, QUEUE_NAME } from "../protocol.js";
import type { Address } from "../server/address.js";
import { BEATS, Link } from "../server/link.js";
import { listWorkers, type RosterEntry } from "../server/roster.js";
import { Store } from "../server/store.js";
import { VERSION } from "../version.generated.js";
import { Holdings } from "./holdings.js";
import { type Connected, QueueRun } from "./queue-run.js";

export class Session implements Connected {
  readonly id = randomUUID();
  readonly link: Link;
  readonly store: Store;
  readonly holdings: Holdings;
  readonly queue: Queue<JobData>;
  /** Those of this version, at the last heartbeat. */
  workers: readonly RosterEntry[] = [];
  #otherVersions: string[] = [];
  #beatsAlone = 0;
  #onWorker: (() => void) | undefined;
  readonly #runs = new Map<QueueRun, Promise<unknown>>();

  private constructor(link: Link) {
    this.link = link;
    this.store = new Store(link);
    this.holdings = new Holdings(this.store, this.id);
    this.queue = new link.bullmq.Queue(QUEUE_NAME, {
      connection: link.redis,
      prefix: PREFIX,
      skipMetasUpdate: true,
    });
    // The link has the same errors.
    this.queue.on("error", () => undefined);
    link.ended.addEventListener("abort", () => this.#failAll(link.ended.reason));
  }

  /** Resolves when there is a server and a worker. */
  static async open(address: Address, timeout: number): Promise<Session> {
    const session = new Session(await Link.open(address, timeout));
    await session.#start().catch((error) => {
      session.link.end(error);
      throw error;
    });
    return session;
  }

  get threads(): number {
    return this.workers.reduce((sum, { threads }) => sum + threads, 0);
  }

  async run(run: JobRun): Promise<unknown[]> {
    const queued = new QueueRun(run, this);
    if (this.#runs.size === 0) this.#beatsAlone = 0;
    const results = queued.finish();
    this.#runs.set(queued, results);
    this.link.keepAlive(true);
    try {
      return await results;
    } finally {
      this.#runs.delete(queued);
      this.link.keepAlive(this.#runs.size > 0);
    }
  }

  /** Takes off the server all that this client put there. */
  async close(reason: SepalError): Promise<void> {
    this.#failAll(reason);
    await Promise.allSettled(this.#runs.values());
    this.link.keepAlive(true);
    await Promise.allSettled([this.holdings.close(), this.store.renewRecords(this.queue, [])]);
    this.link.end(reason);
  }

  async #start(): Promise<void> {
    const { link } = this;
    // A message only saves waiting for the next heartbeat, so one that is lost does no harm.
    const listener = await link.another();
    listener.on("message", (_, job: string) => {
      for (const run of this.#runs.keys()) run.hear(job);
    });
    await link.ask(listener.subscribe(KEYS.client(this.id)));
    await link.ask(this.queue.waitUntilReady());
    await this.#countWorkers();
    link.onBeat = (): Promise<void> => this.#beat();
    if (this.workers.length === 0) {
      await link.ask(
        new Promise<void>((resolve) => {
          this.#onWorker = resolve;
        }),
      );
      if (this.workers.length === 0) throw this.#noWorker();
    }
    link.keepAlive(false);
  }

  async #countWorkers(): Promise<void> {
    const all = await listWorkers(this.link);
    this.workers = all.filter(({ version }) => version === VERSION);
    this.#otherVersions = [...new Set(all.map(({ version }) => version))];
    this.#beatsAlone = this.workers.length > 0 ? 0 : this.#beatsAlone + 1;
  }

  async #beat(): Promise<void> {
    try {
      const [failed] = await Promise.all([
        this.#runs.size > 0 ? this.#failedJobs() : [],
        this.#countWorkers(),
        this.holdings.beat(),
      ]);
      await Promise.all([...this.#runs.keys()].map((run) => run.beat(failed)));
    } catch (error) {
      // A server that answers and refuses would otherwise be waited on for ever.
      this.link.end(error as SepalError);
    }
    // A worker that is starting, or starting again, has one timeout to appear.
    const isAlone = this.#beatsAlone > BEATS;
    if (isAlone) this.#failAll(this.#noWorker());
    if (isAlone || this.workers.length > 0) this.#onWorker?.();
  }

  async #failedJobs(): Promise<string[]> {
    const { link } = this;
    const [failed] = await Promise.all([
      link.ask(this.queue.getRanges(["failed"], 0, -1)),
      // A server that is full or read-only refuses this, as it does the workers.
      link.ask(link.redis.set(KEYS.client(this.id), "", "PX", 1)),
    ]);
    return failed;
  }

  #noWorker(): SepalError {
    const { label } = this.link;
    return new SepalError(
      "worker-failed",
      this.#otherVersions.length > 0
        ? `The workers at ${label} refuse the job: they have Sepal ${showList(this.#otherVersions)}, and this is ${show(VERSION)}. Install one version on all machines.`
        : `No worker is serving the queue at ${label}. Start one on each machine: sepal worker --queue ${label}`,
    );
  }

  #failAll(reason: unknown): void {
    for (const run of this.#runs.keys()) run.fail(reason);
  }
}
