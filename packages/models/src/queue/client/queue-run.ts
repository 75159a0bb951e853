// One job on its way through a queue. `JobRun` cuts it into batches and merges their results, as it
// does for a pool. BullMQ decides which worker gets a batch, and gives it to another if that one dies.
import { randomUUID } from "node:crypto";
import { printable, SepalError } from "@sepal/linalg";
import { rules } from "@sepal/linalg/options";
import type { Job, Queue } from "bullmq";
import type { Claim, JobRun } from "../../workers/job-run.js";
import type { BatchResult } from "../../workers/messages.js";
import { fromBytes, type LongArray, seal } from "../envelope.js";
import { checked, type JobData, KEYS, TRIES } from "../protocol.js";
import type { Link } from "../server/link.js";
import type { Store } from "../server/store.js";
import { VERSION } from "../version.generated.js";
import type { Holdings } from "./holdings.js";

/** One batch to run and one to come: no thread waits for the network, and other runs get a turn. */
const BATCHES_PER_THREAD = 2;

export interface Connected {
  readonly id: string;
  readonly link: Link;
  readonly store: Store;
  readonly holdings: Holdings;
  readonly queue: Queue<JobData>;
  /** Those of all workers that are alive. */
  readonly threads: number;
}

function readResult(bytes: Uint8Array, { start, end }: Claim): BatchResult {
  const rule = rules.rule<BatchResult>(
    "one result for each item, or a failure",
    (result) =>
      Array.isArray(result?.results) &&
      result.milliseconds >= 0 &&
      (result.failure
        ? result.results.length < end - start
        : result.results.length === end - start),
  );
  return { ...checked("A worker's answer", rule, fromBytes(bytes)), isRemote: true };
}

function failureOf(job: Job<JobData> | undefined): SepalError {
  return new SepalError(
    "worker-failed",
    job && job.stalledCounter < TRIES
      ? printable(job.failedReason)
      : `A job was begun ${TRIES} times, and each time its worker died. If memory ran out, start the workers with fewer threads.`,
  );
}

export class QueueRun {
  readonly #id = randomUUID();
  readonly #run: JobRun;
  readonly #client: Connected;
  /** The batches whose results have not come, by their ids in BullMQ. */
  readonly #out = new Map<string, Claim>();
  /** Those of them that the server has, and whose result is not being read. */
  readonly #queued = new Set<string>();
  readonly #hashes = new WeakMap<LongArray, Promise<string>>();
  readonly #writes = new Set<Promise<unknown>>();
  #isOpen = false;

  constructor(run: JobRun, client: Connected) {
    this.#run = run;
    this.#client = client;
  }

  /** The job's results. However it ends, its batches have left the queue by then. */
  async finish(): Promise<unknown[]> {
    this.#attempt(this.#open());
    try {
      return await this.#run.result;
    } finally {
      // What cannot be removed now will expire.
      await this.#clear().catch(() => undefined);
    }
  }

  fail(reason: unknown): void {
    this.#run.fail(reason);
  }

  /** Takes a batch's result, if the batch is this run's. */
  hear(id: string): void {
    if (this.#out.has(id)) this.#attempt(this.#collect(id, false));
  }

  /** Keeps the run alive, and finds the batches that ended unheard. `failed` are BullMQ's ids. */
  async beat(failed: readonly string[]): Promise<void> {
    if (!this.#isOpen || this.#run.ended.aborted) return;
    const { store, queue, link } = this.#client;
    const ids = [...this.#queued];
    const [[isAlive], inQueue] = await Promise.all([
      store.renew([KEYS.run(this.#id), ...ids.map(KEYS.result)]),
      store.renewRecords(queue, ids),
    ]);
    if (!isAlive) return this.fail(this.#lost());
    for (const [at, id] of ids.entries()) if (!inQueue[at]) this.#attempt(this.#collect(id, true));
    const failure = failed.find((id) => this.#out.has(id));
    if (failure) this.fail(failureOf(await link.ask(queue.getJob(failure))));
    // Workers may have joined.
    this.#attempt(this.#fill());
  }

  #attempt(work: Promise<unknown>): void {
    work.catch((error) => this.fail(error));
  }

  #lost(): SepalError {
    const { label, leaseMs } = this.#client.link;
    return new SepalError(
      "worker-failed",
      `The queue at ${label} no longer has this run: the server restarted or ran out of memory, or this process stood still for ${leaseMs / 1000} s. Run it again.`,
    );
  }

  #seal(plain: unknown): Promise<Buffer> {
    return seal(plain, (array) => {
      const hash = this.#hashes.get(array) ?? this.#client.holdings.send(array, this.#run.ended);
      this.#hashes.set(array, hash);
      return hash;
    });
  }

  /** Writes to the server unless the run has ended, so that `#clear` comes after every write. */
  async #write(write: () => Promise<unknown>): Promise<void> {
    this.#run.ended.throwIfAborted();
    const written = write();
    this.#writes.add(written);
    await written.finally(() => this.#writes.delete(written));
  }

  async #open(): Promise<void> {
    const run = this.#run;
    const parts = await this.#seal(run.batchOf({ run, start: 0, end: 0 }, true).parts);
    await this.#write(() => this.#client.store.put(KEYS.run(this.#id), parts, run.ended));
    this.#isOpen = true;
    await this.#fill();
  }

  async #fill(): Promise<void> {
    const { id: client, link, store, queue, threads } = this.#client;
    const run = this.#run;
    const ids: string[] = [];
    while (run.waiting > 0 && this.#out.size < BATCHES_PER_THREAD * threads) {
      const claim = run.claim(threads);
      ids.push(`${this.#id}-${claim.start}`);
      this.#out.set(ids[ids.length - 1], claim);
    }
    if (ids.length === 0) return;
    const jobs = await Promise.all(
      ids.map(async (jobId) => {
        const items = await this.#seal(run.batchOf(this.#out.get(jobId) as Claim, false).items);
        const data = { version: VERSION, run: this.#id, client, items: items.toString("base64") };
        return { name: "batch", data, opts: { jobId, attempts: TRIES, removeOnComplete: true } };
      }),
    );
    await this.#write(async () => {
      await link.ask(queue.addBulk(jobs));
      await store.renewRecords(queue, ids);
    });
    for (const id of ids) if (this.#out.has(id)) this.#queued.add(id);
  }

  /** `hasEnded` says that BullMQ is done with the batch, so a result that is not there never will be. */
  async #collect(id: string, hasEnded: boolean): Promise<void> {
    if (!this.#queued.delete(id) && hasEnded) return;
    const { store } = this.#client;
    const bytes = await store.get(KEYS.result(id));
    // A worker that was taken for dead may answer as well as its successor.
    const claim = this.#out.get(id);
    if (!claim) return;
    if (!bytes) throw this.#lost();
    const result = readResult(bytes, claim);
    this.#out.delete(id);
    this.#queued.delete(id);
    this.#attempt(store.remove([KEYS.result(id)]));
    this.#run.pace(claim, result);
    this.#run.receive(claim, result);
    await this.#fill();
  }

  /** A batch that is running cannot be removed. Its worker stops it on finding that the run is gone. */
  async #clear(): Promise<void> {
    const { link, store, queue } = this.#client;
    await Promise.allSettled(this.#writes);
    const ids = [...this.#out.keys()];
    await Promise.all([
      store.remove([KEYS.run(this.#id), ...ids.map(KEYS.result)]),
      ...ids.map((id) => link.ask(queue.remove(id))),
    ]);
  }
}
