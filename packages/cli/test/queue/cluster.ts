// One test's server, workers and clients, which all end with the test.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { makeClassification } from "@sepal/datasets";
import { crossValidate } from "@sepal/eval";
import type { RunOptions } from "@sepal/models";
import { TASKS, toTrainingSet } from "@sepal/models/internal";
import {
  connectQueue,
  type Queue,
  type QueueOptions,
  type QueueWorker,
  type ServeOptions,
  serveQueue,
} from "@sepal/models/queue";
import { Redis } from "ioredis";
import type { TestContext } from "vitest";
import { type Server, startServer } from "../../../../testing/queue-server.js";
import { obedient, worker } from "./obedient.mjs";

export const { X, y } = makeClassification({ rows: 300 });
export const DATA = toTrainingSet(TASKS.classification, X, y);
/** In seconds, for tests that wait for it to pass. */
export const SHORT = { timeout: 2 };

export class Cluster {
  readonly #folder = mkdtempSync(join(tmpdir(), "sepal-"));
  readonly #endings: (() => unknown)[] = [];
  readonly #settings: readonly string[];
  /** Options that make `obedient` log each fit, and hold it until `openGate`. */
  readonly held = { log: join(this.#folder, "log"), gate: join(this.#folder, "gate") };
  readonly notices: string[] = [];
  server!: Server;
  /** For looking at the server. */
  redis!: Redis;

  private constructor(settings: readonly string[]) {
    this.#settings = settings;
  }

  static async start({ onTestFinished }: TestContext, password?: string): Promise<Cluster> {
    const cluster = new Cluster(password ? ["--requirepass", password] : []);
    onTestFinished(async () => {
      for (const end of cluster.#endings.reverse()) await end();
      await cluster.server.stop();
      rmSync(cluster.#folder, { recursive: true });
    });
    await cluster.startServer();
    cluster.redis = new Redis({ host: "127.0.0.1", port: cluster.server.port, password });
    cluster.redis.on("error", () => undefined);
    cluster.atEnd(() => cluster.redis.disconnect());
    return cluster;
  }

  get address(): string {
    return this.server.address;
  }

  /** At the same port, after the first time. */
  async startServer(): Promise<void> {
    this.server = await startServer(this.#settings, this.server?.port);
  }

  atEnd(end: () => unknown): void {
    this.#endings.push(end);
  }

  async serve(options?: ServeOptions, address = this.address): Promise<QueueWorker> {
    const onNotice = (text: string): number => this.notices.push(text);
    const served = await serveQueue(address, { threads: 1, worker, onNotice, ...options });
    this.atEnd(served.close);
    return served;
  }

  async connect(options?: QueueOptions, address = this.address): Promise<Queue> {
    const queue = await connectQueue(address, options);
    this.atEnd(() => queue.close());
    return queue;
  }

  async spawn(role: "worker" | "client", options: object = SHORT): Promise<ChildProcess> {
    const request = JSON.stringify({ role, address: this.address, ...options });
    const child = spawn(process.execPath, [join(import.meta.dirname, "process.mjs"), request], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    this.atEnd(() => child.kill("SIGKILL"));
    await once(child.stdout, "data");
    return child;
  }

  /** The result of a job of one fit of `obedient`, or the error. */
  fitOnce(queue: Queue, options: object): Promise<unknown> {
    const parts = [{ processor: "fit", shared: DATA }];
    return queue.run({ parts, items: [[0, obedient(options)]] }, {}).catch((error) => error);
  }

  /** The process in which each held fit has begun. */
  fitsBegun(): number[] {
    const { log } = this.held;
    return existsSync(log) ? readFileSync(log, "utf8").trim().split("\n").map(Number) : [];
  }

  openGate(): void {
    writeFileSync(this.held.gate, "");
  }

  tables(): Promise<string[]> {
    return this.redis.keys("sepal:data:*");
  }

  /** Every key but the list of workers and BullMQ's counters and logs. */
  async leftovers(): Promise<string[]> {
    const keys = await this.redis.keys("*");
    return keys.filter(
      (key) => !/:(workers|meta|id|events|marker|stalled|stalled-check)$/.test(key),
    );
  }

  async keysThatNeverExpire(): Promise<string[]> {
    const keys = await this.redis.keys("*");
    const lives = await Promise.all(keys.map((key) => this.redis.pttl(key)));
    return keys.filter((_, at) => lives[at] === -1);
  }
}

/** The scores of five fits of `obedient`, or the error, so that no rejection goes unheard. */
export function obey(options: object, run: RunOptions = {}): Promise<unknown> {
  return crossValidate(obedient(options), X, y, run).then(
    ({ pooled }) => pooled,
    (error) => error,
  );
}
