// Bytes on the server, beside the queue. Whatever is written expires unless it is renewed.
import { randomUUID } from "node:crypto";
import { SepalError } from "@sepal/linalg";
import type { QueueBase } from "bullmq";
import { KEYS } from "../protocol.js";
import type { Link } from "./link.js";

/** With few small chunks under way, a heartbeat never waits long, and no value is too large. */
const CHUNK_BYTES = 2 ** 18;
const LANES = 8;
/** BullMQ's records hold no data, and should outlast the runs that they speak of. */
const RECORDS_MS = 3_600_000;

const WRITE = `
redis.call("HSET", KEYS[1], ARGV[1], ARGV[2], "size", ARGV[3])
redis.call("PEXPIRE", KEYS[1], ARGV[4])`;

/** The first writer wins, so that no reader gets chunks from two. */
const COMMIT = `
local isWhole = redis.call("HLEN", KEYS[1]) == ARGV[1] + 1
if not isWhole or redis.call("RENAMENX", KEYS[1], KEYS[2]) == 0 then redis.call("UNLINK", KEYS[1]) end
return redis.call("EXISTS", KEYS[2])`;

/** It never shortens a lease, since a key's other users may have a longer timeout. */
const RENEW = `
local found = {}
for at, key in ipairs(KEYS) do
  local left = redis.call("PTTL", key)
  if left < tonumber(ARGV[1]) then redis.call("PEXPIRE", key, ARGV[1]) end
  found[at] = left == -2 and 0 or 1
end
return found`;

const JOIN = `
redis.call("SADD", KEYS[1], ARGV[1])
if redis.call("PTTL", KEYS[1]) < 0 then redis.call("PEXPIRE", KEYS[1], ARGV[2]) end`;

const LEAVE = `
redis.call("SREM", KEYS[1], ARGV[1])
if redis.call("EXISTS", KEYS[1]) == 0 then redis.call("UNLINK", KEYS[2]) end`;

function chunksIn(size: number): number[] {
  return Array.from({ length: Math.max(1, Math.ceil(size / CHUNK_BYTES)) }, (_, index) => index);
}

export class Store {
  readonly #link: Link;
  readonly #lanes: Promise<unknown>[] = Array.from({ length: LANES }, () => Promise.resolve());
  #turn = 0;

  constructor(link: Link) {
    this.#link = link;
  }

  /** The key appears whole or not at all. */
  async put(key: string, bytes: Uint8Array, signal?: AbortSignal): Promise<void> {
    const { leaseMs, label } = this.#link;
    const draft = `${key}:${randomUUID()}`;
    const chunks = chunksIn(bytes.length);
    const write = (index: number): Promise<unknown> => {
      signal?.throwIfAborted();
      const { buffer, byteOffset, length } = bytes
        .subarray(index * CHUNK_BYTES)
        .subarray(0, CHUNK_BYTES);
      const chunk = Buffer.from(buffer, byteOffset, length);
      return this.#script(WRITE, [draft], index, chunk, bytes.length, leaseMs);
    };
    const writes = await Promise.allSettled(
      chunks.map((index) => this.#inLane(() => write(index))),
    );
    if (await this.#script(COMMIT, [draft, key], chunks.length)) return;
    throw (
      writes.find((outcome) => outcome.status === "rejected")?.reason ??
      new SepalError("worker-failed", `The queue at ${label} lost data as it was sent. Try again.`)
    );
  }

  /** Undefined if the key is not there. The bytes have a buffer of their own. */
  async get(key: string): Promise<Uint8Array | undefined> {
    const { redis } = this.#link;
    const [size, first] = await this.#inLane(() =>
      this.#link.ask(redis.hmgetBuffer(key, "size", "0")),
    );
    if (!size || !first) return undefined;
    const length = Number(size.toString());
    // A wrong size must not ask for more memory than the server has data.
    const stored = length <= CHUNK_BYTES ? 1 : (await this.#link.ask(redis.hlen(key))) - 1;
    if (!(length >= 0 && length <= stored * CHUNK_BYTES)) return undefined;
    const bytes = new Uint8Array(length);
    const read = async (index: number): Promise<number> => {
      const chunk =
        index === 0
          ? first
          : await this.#inLane(() => this.#link.ask(redis.hgetBuffer(key, String(index))));
      return chunk?.copy(bytes, index * CHUNK_BYTES) ?? 0;
    };
    const counts = await Promise.all(chunksIn(length).map(read));
    return counts.reduce((sum, count) => sum + count) === length ? bytes : undefined;
  }

  async remove(keys: readonly string[]): Promise<void> {
    await this.#link.ask(this.#link.redis.unlink([...keys]));
  }

  /** Tells which of the keys are there, and keeps those for another lease. */
  async renew(keys: readonly string[], ms = this.#link.leaseMs): Promise<boolean[]> {
    return keys.length === 0
      ? []
      : ((await this.#script(RENEW, keys, ms)) as number[]).map(Boolean);
  }

  /** Tells which of the keys are there. */
  has(keys: readonly string[]): Promise<boolean[]> {
    return this.renew(keys, -1);
  }

  /** BullMQ lets nothing expire by itself. Tells which of the jobs it still has. */
  async renewRecords(queue: QueueBase, jobs: readonly string[]): Promise<boolean[]> {
    const keys = [...jobs.map((id) => queue.toKey(id)), ...Object.values(queue.keys)];
    const lasting = keys.filter((key) => key !== queue.keys["stalled-check"]);
    return (await this.renew(lasting, RECORDS_MS)).slice(0, jobs.length);
  }

  /** Counts a client among an array's holders, and tells whether the server has the array. */
  async hold(hash: string, client: string): Promise<boolean> {
    const [, [isThere]] = await Promise.all([
      this.#script(JOIN, [KEYS.holders(hash)], client, this.#link.leaseMs),
      this.renew([KEYS.data(hash), KEYS.holders(hash)]),
    ]);
    return isThere;
  }

  /** The last holder to let go removes the array. */
  async release(hash: string, client: string): Promise<void> {
    await this.#script(LEAVE, [KEYS.holders(hash), KEYS.data(hash)], client);
  }

  #script(
    source: string,
    keys: readonly string[],
    ...values: (string | number | Buffer)[]
  ): Promise<unknown> {
    return this.#link.ask(this.#link.redis.call("eval", [source, keys.length, ...keys, ...values]));
  }

  #inLane<Result>(step: () => Promise<Result>): Promise<Result> {
    const lane = this.#turn++ % LANES;
    const done = this.#lanes[lane].then(step);
    this.#lanes[lane] = done.then(
      () => undefined,
      () => undefined,
    );
    return done;
  }
}
