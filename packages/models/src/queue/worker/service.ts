// What a worker does with BullMQ's jobs, from its start until it is closed.
import { SepalError, show } from "@sepal/linalg";
import { rules } from "@sepal/linalg/options";
import type { Job, Worker } from "bullmq";
import { toBytes } from "../envelope.js";
import { checked, idRule, type JobData, KEYS, PREFIX, QUEUE_NAME, TRIES } from "../protocol.js";
import { BEATS, type Link } from "../server/link.js";
import { announce, type RosterEntry, withdraw } from "../server/roster.js";
import { Store } from "../server/store.js";
import { VERSION } from "../version.generated.js";
import { type OpenRun, OpenRuns } from "./open-runs.js";
import type { Threads } from "./threads.js";

/** A client removes its failed jobs. These are for those of a client that died. */
const FAILED_KEPT = { age: 600, count: 10_000 };

function checkJob({ id, data }: Job): JobData {
  if (data?.version !== VERSION) {
    const versions = `It is from Sepal ${show(data?.version)}, and the worker has ${show(VERSION)}`;
    throw new SepalError("unsupported", `${versions}. Install one version on all machines.`);
  }
  checked("id", idRule(), id);
  const fields = { version: rules.text(), run: idRule(), client: idRule(), items: rules.text() };
  return checked("job", rules.fields<JobData>(fields), data);
}

export class Service {
  readonly #link: Link;
  readonly #entry: RosterEntry;
  readonly #threads: Threads;
  readonly #notify: (text: string) => void;
  readonly #store: Store;
  readonly #runs: OpenRuns;
  readonly #worker: Worker;
  readonly #active = new Set<Job>();
  #isCutOff = false;
  #closing: Promise<void> | undefined;

  constructor(link: Link, entry: RosterEntry, threads: Threads, notify: (text: string) => void) {
    this.#link = link;
    this.#entry = entry;
    this.#threads = threads;
    this.#notify = notify;
    this.#store = new Store(link);
    this.#runs = new OpenRuns(this.#store);
    const beatMs = Math.round(link.timeoutMs / BEATS);
    this.#worker = new link.bullmq.Worker(QUEUE_NAME, (job) => this.#process(job), {
      connection: link.redis,
      prefix: PREFIX,
      autorun: false,
      concurrency: entry.threads,
      lockDuration: link.timeoutMs,
      lockRenewTime: beatMs,
      stalledInterval: beatMs,
      runRetryDelay: beatMs,
      maxStalledCount: TRIES - 1,
      removeOnComplete: { count: 0 },
      removeOnFail: FAILED_KEPT,
    });
    // BullMQ goes on by itself after each, and the link says when the server is lost.
    let last: string | undefined;
    this.#worker.on("error", (error) => {
      const { message } = link.failureOf(error);
      if (link.redis.status !== "ready" || this.#closing || message === last) return;
      last = message;
      notify(message);
    });
    this.#worker.on("failed", (job, { message }) => {
      notify(message);
      // It may have no client to remove it.
      this.#store.renewRecords(this.#worker, [String(job?.id)]).catch(() => undefined);
    });
  }

  async start(): Promise<void> {
    const link = this.#link;
    await link.ask(this.#worker.waitUntilReady());
    await announce(link, this.#entry);
    this.#worker.run().catch((error) => this.#notify(link.failureOf(error).message));
    link.onBeat = (): Promise<void> => this.#beat();
    link.onSilence = ({ message }): void => {
      if (!this.#isCutOff) this.#notify(`${message} This worker goes on trying.`);
      this.#isCutOff = true;
      // A connection to a machine that vanished would stay open for many minutes.
      link.redis.stream?.destroy();
    };
  }

  close(): Promise<void> {
    this.#closing ??= this.#close();
    return this.#closing;
  }

  /** Hands its jobs back, so that they neither wait for their locks to expire nor lose a try. */
  async #close(): Promise<void> {
    const link = this.#link;
    link.onBeat = (): Promise<unknown> => link.redis.ping();
    link.onSilence = (error): void => link.end(error);
    await this.#worker.pause(true);
    if (link.redis.status === "ready" && !this.#isCutOff) {
      const handedBack = [...this.#active].map((job) => link.ask(job.moveToWait(job.token)));
      await Promise.allSettled([
        ...handedBack,
        withdraw(link, this.#entry),
        this.#store.renewRecords(this.#worker, []),
      ]);
    }
    await this.#worker.close(true);
    link.end(new SepalError("worker-failed", "The worker was closed."));
    await this.#threads.close();
  }

  async #beat(): Promise<void> {
    await Promise.all([
      announce(this.#link, this.#entry),
      this.#store.renewRecords(this.#worker, []),
      this.#runs.beat(),
    ]);
    if (this.#isCutOff) this.#notify(`The queue at ${this.#link.label} answers again.`);
    this.#isCutOff = false;
  }

  async #process(job: Job): Promise<void> {
    this.#active.add(job);
    try {
      if (this.#closing) await job.moveToWait(job.token);
      else await this.#answer(job);
    } catch (error) {
      if (!this.#closing) throw error;
    } finally {
      this.#active.delete(job);
    }
    if (this.#closing) throw new this.#link.bullmq.WaitingError();
  }

  /** A job whose run has ended is done by doing nothing. */
  async #answer(job: Job): Promise<void> {
    const batch = await this.#read(job);
    const result = batch && (await this.#threads.run(batch.run, batch.items));
    if (!result) return;
    const { run, client } = job.data as JobData;
    const key = KEYS.result(job.id as string);
    await this.#store.put(key, toBytes(result));
    const [[isWanted]] = await Promise.all([
      this.#store.has([KEYS.run(run)]),
      this.#link.ask(this.#link.redis.publish(KEYS.client(client), job.id as string)),
    ]);
    if (!isWanted) await this.#store.remove([key]);
  }

  /** What is wrong with a job would be wrong on any worker, so it gets no other try. */
  async #read(job: Job): Promise<{ run: OpenRun; items: unknown } | undefined> {
    let id: string | undefined;
    try {
      const data = checkJob(job);
      id = data.run;
      const run = await this.#runs.open(id);
      return run && { run, items: await run.itemsOf(Buffer.from(data.items, "base64")) };
    } catch (error) {
      if (error instanceof SepalError && error.code === "worker-failed") throw error;
      // A client that gives up takes its table away.
      if (id && !(await this.#store.has([KEYS.run(id)]))[0]) return undefined;
      throw new this.#link.bullmq.UnrecoverableError(
        `The worker ${this.#entry.name} refused a job. ${(error as Error).message}`,
      );
    }
  }
}
