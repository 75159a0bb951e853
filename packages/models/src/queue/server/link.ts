// A connection to the server that never leaves a caller waiting, and the clock of all heartbeats.
import { SepalError } from "@sepal/linalg";
import type * as BullMq from "bullmq";
import type { Redis } from "ioredis";
import { type Address, reasonOf } from "./address.js";

/** Heartbeats in one timeout. They are counted, so time that this thread spends busy is not. */
export const BEATS = 5;
/** A client's thread also does its own work, so what it stores outlasts this many timeouts. */
const LEASE_TIMEOUTS = 6;
const RECONNECT_MS = 250;

async function loadLibraries(): Promise<[typeof BullMq, { Redis: typeof Redis }]> {
  try {
    // One after the other: Node cannot require a module while it is being imported.
    return [await import("bullmq"), await import("ioredis")];
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== "ERR_MODULE_NOT_FOUND") throw cause;
    throw new SepalError(
      "unsupported",
      "A queue needs two more packages. Install them beside Sepal: npm install bullmq@6 ioredis@6",
      { cause },
    );
  }
}

export class Link {
  readonly bullmq: typeof BullMq;
  readonly redis: Redis;
  readonly timeoutMs: number;
  /** For how long the server keeps what nobody renews. */
  readonly leaseMs: number;
  /** Called once in each timeout for which the server says nothing. By default it ends the link. */
  onSilence: (error: SepalError) => void = (error) => this.end(error);
  /** Called on each heartbeat, unless the last call is still at work. */
  onBeat: () => Promise<unknown> = () => this.redis.ping();
  readonly #address: Address;
  readonly #connections: Redis[] = [];
  readonly #waiting = new Set<(error: SepalError) => void>();
  readonly #ending = new AbortController();
  readonly #clock: NodeJS.Timeout;
  #heard: number | undefined;
  #silentBeats = 0;
  #isBeating = false;
  #lastError: unknown;

  private constructor(bullmq: typeof BullMq, redis: Redis, address: Address, timeout: number) {
    this.bullmq = bullmq;
    this.redis = redis;
    this.#address = address;
    this.timeoutMs = Math.round(timeout * 1000);
    this.leaseMs = LEASE_TIMEOUTS * this.timeoutMs;
    this.#clock = setInterval(() => this.#beat(), this.timeoutMs / BEATS);
  }

  static async open(address: Address, timeout: number): Promise<Link> {
    const [bullmq, { Redis }] = await loadLibraries();
    const redis = new Redis({
      ...address.options,
      // Version 3 lets a server move its clients to another address.
      protocol: 2,
      // The heartbeat decides when to give up.
      maxRetriesPerRequest: null,
      retryStrategy: () => RECONNECT_MS,
      disconnectTimeout: RECONNECT_MS,
    });
    const link = new Link(bullmq, redis, address, timeout);
    await link.#adopt(redis);
    return link;
  }

  get label(): string {
    return this.#address.label;
  }

  /** Aborts, with the reason, when the link is closed or given up. */
  get ended(): AbortSignal {
    return this.#ending.signal;
  }

  /** A second connection, which ends with the first. */
  another(): Promise<Redis> {
    return this.#adopt(this.redis.duplicate());
  }

  /** A command's reply. It rejects only with a `SepalError`, and at the latest when the link ends. */
  ask<Reply>(command: Promise<Reply>): Promise<Reply> {
    return new Promise((resolve, reject) => {
      if (this.ended.aborted) reject(this.ended.reason);
      this.#waiting.add(reject);
      command
        .then(resolve, (error) => reject(this.failureOf(error)))
        .finally(() => this.#waiting.delete(reject));
    });
  }

  failureOf(error: unknown): SepalError {
    const reason = reasonOf(error, this.#address);
    return new SepalError("worker-failed", `The queue at ${this.label} failed: ${reason}.`);
  }

  /** Whether the link keeps the process running. */
  keepAlive(wanted: boolean): void {
    for (const { stream } of this.#connections) stream?.unref();
    if (wanted) this.#clock.ref();
    else this.#clock.unref();
  }

  end(reason: SepalError): void {
    if (this.ended.aborted) return;
    clearInterval(this.#clock);
    this.#ending.abort(reason);
    for (const reject of this.#waiting) reject(reason);
    for (const connection of this.#connections) connection.disconnect();
  }

  /** The first error of a new connection is final: a wrong address or password will not mend. */
  async #adopt(redis: Redis): Promise<Redis> {
    this.#connections.push(redis);
    const refuse = (error: unknown): void => this.end(this.#unreachable("Cannot use", error));
    redis.on("error", refuse).on("error", (error) => {
      this.#lastError = error;
    });
    redis.on("connect", () => this.keepAlive(this.#clock.hasRef()));
    await this.ask(redis.ping());
    redis.off("error", refuse);
    return redis;
  }

  #unreachable(opening: string, error: unknown): SepalError {
    const reason = reasonOf(error, this.#address);
    return new SepalError(
      "worker-failed",
      `${opening} the queue at ${this.label}: ${reason}. Check the address and password, and that Redis or Valkey is running there.`,
    );
  }

  #beat(): void {
    const { status, stream } = this.redis;
    // Any byte counts, since the answer to a heartbeat may wait behind a table.
    const heard = status === "ready" ? stream.bytesRead : undefined;
    const isAlive = heard !== undefined && heard !== this.#heard;
    this.#heard = heard;
    this.#silentBeats = isAlive ? 0 : (this.#silentBeats + 1) % BEATS;
    if (isAlive) this.#lastError = undefined;
    else if (this.#silentBeats === 0) {
      const reason = this.#lastError ?? `it did not answer in ${this.timeoutMs / 1000} s`;
      this.onSilence(this.#unreachable("Cannot reach", reason));
    }
    if (this.#isBeating || this.ended.aborted) return;
    this.#isBeating = true;
    // A heartbeat that fails is followed by another, and the work itself reports what lasts.
    this.onBeat()
      .catch(() => undefined)
      .finally(() => {
        this.#isBeating = false;
      });
  }
}
