import type { Pool, PoolOptions } from "@sepal/models";
import { Option } from "commander";
import { wholeNumber } from "./parsers.js";

/** The `--threads` flag, whose value `withPool` takes. */
export function threadsOption(): Option {
  return new Option("--threads <count>", "the most threads to use (default: all cores)").argParser(
    wholeNumber(1, 256),
  );
}

/**
 * Lends a pool, and closes it afterwards. One thread needs none, and so starts no worker. A bundled
 * program brings its own `worker`.
 */
export async function withPool<Result>(
  threads: number | undefined,
  work: (pool: Pool | undefined) => Promise<Result>,
  worker?: PoolOptions["worker"],
): Promise<Result> {
  const { createPool } = await import("@sepal/models");
  const pool = createPool({ threads, worker });
  try {
    return await work(pool.threads > 1 ? pool : undefined);
  } finally {
    await pool.close();
  }
}
