// Which workers are alive. BullMQ's own list needs a command that hosted servers forbid, and goes on
// naming a machine that has lost its power. Times are the server's, so no clocks need agree.
import { createHash, randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { rules } from "@sepal/linalg/options";
import type { WorkerInfo } from "../options.js";
import { checked, KEYS } from "../protocol.js";
import { VERSION } from "../version.generated.js";
import type { Link } from "./link.js";

export interface RosterEntry extends WorkerInfo {
  readonly id: string;
  readonly arithmetic: string;
}

const PRUNE = `
local time = redis.call("TIME")
local now = time[1] * 1000 + math.floor(time[2] / 1000)
redis.call("ZREMRANGEBYSCORE", KEYS[1], 0, now)`;

const ANNOUNCE = `${PRUNE}
redis.call("ZADD", KEYS[1], now + ARGV[2], ARGV[1])
if redis.call("PTTL", KEYS[1]) < tonumber(ARGV[2]) then redis.call("PEXPIRE", KEYS[1], ARGV[2]) end`;

const LIST = `${PRUNE}
return redis.call("ZRANGE", KEYS[1], 0, -1)`;

/** A digest of the functions whose last bit JavaScript leaves to the engine and the processor. */
export function arithmeticHere(): string {
  const inputs = Float64Array.from({ length: 1000 }, (_, index) => (index + 1) / 73);
  const hash = createHash("sha256");
  for (const apply of [
    Math.exp,
    Math.log,
    Math.log1p,
    Math.tanh,
    Math.cos,
    (x: number): number => x ** 0.7,
  ])
    hash.update(inputs.map((x) => apply(x)));
  return hash.digest("hex").slice(0, 8);
}

export function entryFor(threads: number): RosterEntry {
  const name = `${hostname()}:${process.pid}`;
  return { id: randomUUID(), name, threads, version: VERSION, arithmetic: arithmeticHere() };
}

/** Lists a worker for one timeout. */
export async function announce(link: Link, entry: RosterEntry): Promise<void> {
  await link.ask(link.redis.eval(ANNOUNCE, 1, KEYS.workers, JSON.stringify(entry), link.timeoutMs));
}

export async function withdraw(link: Link, entry: RosterEntry): Promise<void> {
  await link.ask(link.redis.zrem(KEYS.workers, JSON.stringify(entry)));
}

function readEntry(text: string): RosterEntry[] {
  try {
    // Another version may have more fields.
    const { id, name, threads, version, arithmetic } = JSON.parse(text);
    const rule = rules.fields<RosterEntry>({
      id: rules.text(),
      name: rules.text(),
      threads: rules.integer(1, 256),
      version: rules.text(),
      arithmetic: rules.text(),
    });
    return [checked("worker", rule, { id, name, threads, version, arithmetic })];
  } catch {
    return [];
  }
}

/** The workers of every version. */
export async function listWorkers(link: Link): Promise<RosterEntry[]> {
  return ((await link.ask(link.redis.eval(LIST, 1, KEYS.workers))) as string[]).flatMap(readEntry);
}
