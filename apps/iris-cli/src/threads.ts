import { Worker } from "node:worker_threads";
import { withPool } from "@sepal/eval/cli";
import type { Pool } from "@sepal/models";

/** Lends a pool whose workers start from the bundle, where the library's own file is not. */
export function withThreads<Result>(
  threads: number | undefined,
  work: (pool: Pool | undefined) => Promise<Result>,
): Promise<Result> {
  const worker = (): Worker => new Worker(new URL("worker.js", import.meta.url), { execArgv: [] });
  return withPool(threads, work, worker);
}
