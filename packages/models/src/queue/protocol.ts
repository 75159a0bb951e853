// What clients and workers say to each other, and where on the server.
//
// A pool's job is a run here, since BullMQ's jobs are its batches. A run's parts and its results
// are stored beside the queue, so that BullMQ's records never hold a user's data.
import { SepalError } from "@sepal/linalg";
import { type Rule, rules } from "@sepal/linalg/options";
import { VERSION } from "./version.generated.js";

export const PREFIX = "sepal";
/** Each version has a queue of its own, so old and new workers can share a server. */
export const QUEUE_NAME = `jobs-${VERSION}`;
/** How many times a job is begun before it is taken to be what stops the workers. */
export const TRIES = 3;

export interface JobData {
  readonly version: string;
  readonly run: string;
  /** The client, and the channel on which it hears of results. */
  readonly client: string;
  /** An envelope, in base64. */
  readonly items: string;
}

export const KEYS = {
  workers: `${PREFIX}:workers`,
  client: (id: string): string => `${PREFIX}:client:${id}`,
  run: (id: string): string => `${PREFIX}:run:${id}`,
  result: (job: string): string => `${PREFIX}:result:${job}`,
  data: (hash: string): string => `${PREFIX}:data:${hash}`,
  holders: (hash: string): string => `${PREFIX}:holders:${hash}`,
};

/** A part of a key, which cannot name anything but a key of its own kind. */
export function idRule(): Rule<string> {
  return rules.rule("an id", (id) => typeof id === "string" && /^[\da-f-]{1,80}$/.test(id));
}

/** `value`, if it passes. `name` is what the message calls it. */
export function checked<Value>(name: string, rule: Rule<Value>, value: unknown): Value {
  const fault = rules.violation(rule, value);
  if (!fault) return value as Value;
  const place = [name, ...fault.path].join(".");
  throw new SepalError("invalid-input", `${place} must be ${fault.expected}.`);
}
