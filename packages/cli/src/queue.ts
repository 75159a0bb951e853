// The `--queue` flag. The library's queue, and with it BullMQ, loads only if the flag is given.
import type { Executor } from "@sepal/models";
import type { QueueOptions } from "@sepal/models/queue";
import { Option } from "commander";
import { count, note } from "./terminal/output.js";
import { withPool, worker } from "./threads.js";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export interface QueueFlags {
  readonly queue?: string;
  readonly threads?: number;
}

export function queueOption(
  description = "run the fits on the workers at redis://host:port",
): Option {
  return new Option("--queue <address>", description);
}

export function queueOptionsOf({ threads }: QueueFlags): QueueOptions {
  // A command's arguments can be read by the machine's other users.
  return { threads, worker, password: process.env.SEPAL_QUEUE_PASSWORD || null };
}

/**
 * Lets a signal end the process only after `close`, and a second one at once. It returns the
 * function that undoes this.
 */
export function closeOnSignal(close: () => Promise<void>): () => void {
  const undo = (): void => {
    for (const signal of SIGNALS) process.off(signal, stop);
  };
  const stop = (signal: NodeJS.Signals): void => {
    undo();
    close().finally(() => process.kill(process.pid, signal));
  };
  for (const signal of SIGNALS) process.on(signal, stop);
  return undo;
}

/** Lends the queue that the flags name, or else a pool, and closes it afterwards. */
export async function withExecutor<Result>(
  flags: QueueFlags,
  work: (executor: Executor | undefined) => Promise<Result>,
): Promise<Result> {
  if (flags.queue === undefined) return withPool(flags.threads, work);
  const { connectQueue } = await import("@sepal/models/queue");
  const queue = await connectQueue(flags.queue, queueOptionsOf(flags));
  const undo = closeOnSignal(() => queue.close());
  try {
    const { workers, capacity, warnings, address } = queue;
    note(
      `Using ${count(workers.length, "worker")} with ${count(capacity, "thread")} at ${address}`,
    );
    for (const warning of warnings) note(`warning: ${warning}`);
    return await work(queue);
  } finally {
    await queue.close();
    undo();
  }
}
