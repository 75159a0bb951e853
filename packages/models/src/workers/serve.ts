// `@sepal/models/worker`: the workers' side of the pool.
import { listen, reply } from "#port";
import type { AnyFactory } from "../contract/fitted.js";
import { checkFactories } from "../persist/plain.js";
import { runSync } from "../runtime/drivers.js";
import { type Failure, toFailure } from "../runtime/failure.js";
import type { Runner } from "../runtime/job.js";
import { type AnyProcessor, type Job, type JobItem, openJob } from "../runtime/job.js";
import { type Batch, type BatchResult, pack, unpack } from "./messages.js";
import { findProcessor } from "./processors.js";

/**
 * Makes this thread a worker for `createPool({ worker })`. It knows the built-in estimators, and
 * also these, with any processors that they give to `fanOut`.
 */
export function serve(
  estimators: readonly AnyFactory[] = [],
  processors: readonly AnyProcessor[] = [],
): void {
  checkFactories("serve", estimators);
  const runners = new Map<number, Runner<JobItem, unknown>>();

  function runBatch({ job, parts, items, isRemote }: Batch): BatchResult {
    const results: unknown[] = [];
    let failure: Failure | undefined;
    let began = performance.now();
    try {
      if (parts) {
        const find = (name: string): AnyProcessor => findProcessor(name, processors);
        runners.set(job, openJob(unpack(parts, estimators, isRemote) as Job["parts"], find));
        began = performance.now();
      }
      const runner = runners.get(job) as Runner<JobItem, unknown>;
      for (const item of unpack(items, estimators, isRemote) as JobItem[]) {
        results.push(runSync(runner.run(item)));
      }
    } catch (thrown) {
      failure = toFailure(thrown);
    }
    return { results: pack(results).plain, milliseconds: performance.now() - began, failure };
  }

  listen((request) => {
    if ("close" in request) {
      runners.get(request.close)?.close?.();
      runners.delete(request.close);
    } else {
      reply(runBatch(request));
    }
  });
}
