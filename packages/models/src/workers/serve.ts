// `@sepal/models/worker`: the workers' side of the pool.
import { SepalError } from "@sepal/linalg";
import { IS_WORKER, listen, reply } from "#port";
import type { AnyFactory } from "../contract/fitted.js";
import { checkFactories } from "../persist/plain.js";
import { runSync } from "../runtime/drivers.js";
import { type Failure, toFailure } from "../runtime/failure.js";
import type { Runner } from "../runtime/job.js";
import {
  type AnyProcessor,
  type Helpers,
  type Job,
  type JobItem,
  openJob,
} from "../runtime/job.js";
import { withModel } from "./kept-model.js";
import { type Batch, type BatchResult, pack, unpack } from "./messages.js";
import { findProcessor } from "./processors.js";

/** The pool starts them, and stops this worker if one of them dies. */
function helpersFor({ helperCount: count }: Batch): Helpers | undefined {
  if (!count || typeof SharedArrayBuffer !== "function") return undefined;
  return { count, owner: globalThis, start: (job) => reply({ helpWanted: job }) };
}

/**
 * Makes this thread a worker for `createPool({ worker })`. It knows the built-in estimators, and
 * also these, with any processors that they give to `fanOut`.
 */
export function serve(
  estimators: readonly AnyFactory[] = [],
  processors: readonly AnyProcessor[] = [],
): void {
  checkFactories("serve", estimators);
  if (!IS_WORKER) {
    throw new SepalError(
      "unsupported",
      "serve runs in a worker. Do not import its file: start it with createPool({ worker }).",
    );
  }
  const runners = new Map<number, Runner<JobItem, unknown>>();
  let kept: { id: number; model: unknown } | undefined;

  function partsOf({ parts, model, isRemote }: Batch): Job["parts"] {
    const unpacked = unpack(parts, estimators, isRemote) as Job["parts"];
    if (!model) return unpacked;
    if (kept?.id !== model.id)
      kept = { id: model.id, model: unpack(model.plain, estimators, isRemote) };
    return withModel(unpacked, kept.model);
  }

  function runBatch(batch: Batch): BatchResult {
    const { job, parts, items, isRemote } = batch;
    const results: unknown[] = [];
    let failure: Failure | undefined;
    let began = performance.now();
    try {
      if (parts) {
        const find = (name: string): AnyProcessor => findProcessor(name, processors);
        runners.set(job, openJob(partsOf(batch), find));
        began = performance.now();
      }
      const runner = runners.get(job) as Runner<JobItem, unknown>;
      for (const item of unpack(items, estimators, isRemote) as JobItem[]) {
        results.push(runSync(runner.run(item), helpersFor(batch)));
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
