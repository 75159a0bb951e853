import { resolveOptions, rules } from "@sepal/linalg/options";
import { type QueueOptions, queueRules, type WorkerInfo } from "../options.js";
import { parseAddress } from "../server/address.js";
import { Link } from "../server/link.js";
import { entryFor } from "../server/roster.js";
import { Service } from "./service.js";
import { Threads } from "./threads.js";

export interface ServeOptions extends QueueOptions {
  /**
   * Called with a line for a log: a job failed or was refused, or the server was lost or found again.
   * @default none
   */
  readonly onNotice?: (text: string) => void;
}

export interface QueueWorker extends WorkerInfo {
  /** The server's address, without the user's name and password. */
  readonly address: string;
  /** Hands its jobs back to the queue, and stops. */
  close(): Promise<void>;
}

/**
 * Makes this process a worker for the queue at `address`, until it is closed. It resolves when its
 * threads are ready and clients can see it. If it loses the server later, it goes on trying.
 */
export async function serveQueue(address: string, options?: ServeOptions): Promise<QueueWorker> {
  const listener = rules.rule<(text: string) => void>(
    "a function",
    (value) => typeof value === "function",
  );
  const {
    password,
    timeout,
    threads: count,
    worker,
    onNotice,
  } = resolveOptions<ServeOptions>(
    "serveQueue",
    { ...queueRules(), onNotice: [listener, (): void => undefined] },
    options,
  );
  const link = await Link.open(parseAddress(address, password), timeout);
  const threads = new Threads(worker);
  const entry = entryFor(count);
  const service = new Service(link, entry, threads, onNotice);
  try {
    await Promise.all(Array.from({ length: count }, () => threads.add()));
    await service.start();
  } catch (error) {
    await service.close();
    throw error;
  }
  const { name, version } = entry;
  return { address: link.label, name, threads: count, version, close: () => service.close() };
}
