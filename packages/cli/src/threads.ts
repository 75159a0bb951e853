import { Worker } from "node:worker_threads";
import type { Pool } from "@sepal/models";
import { Option } from "commander";
import { wholeNumber } from "./flags/parsers.js";

/** The `--threads` flag, whose value `withPool` takes. */
export function threadsOption(): Option {
  return new Option("--threads <count>", "the most threads to use (default: all cores)").argParser(
    wholeNumber(1, 256),
  );
}

/** A bundle does not have the library's own file, but it has this one beside it. */
export function worker(): Worker {
  return new Worker(new URL("worker.js", import.meta.url), { execArgv: [] });
}

/** Lends a pool, and closes it afterwards. One thread needs none, and so starts no worker. */
export async function withPool<Result>(
  threads: number | undefined,
  work: (pool: Pool | undefined) => Promise<Result>,
): Promise<Result> {
  const { createPool } = await import("@sepal/models");
  const pool = createPool({ threads, worker });
  try {
    return await work(pool.threads > 1 ? pool : undefined);
  } finally {
    await pool.close();
  }
}
