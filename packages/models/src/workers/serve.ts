// `@sepal/models/worker`: the workers' side of the pool.
import { SepalError, show } from "@sepal/linalg";
import { listen, reply } from "#port";
import { runSync } from "../contract/drivers.js";
import type { AnyFactory } from "../contract/fitted.js";
import type { TaskRunner } from "../contract/routine.js";
import { checkFactories } from "../persist/plain.js";
import { type Batch, type Failure, type Outcome, pack, toFailure, unpack } from "./messages.js";
import { type AnyTask, TASKS } from "./tasks.js";

function findTask(name: string, tasks: readonly AnyTask[]): AnyTask {
  const task = [...tasks, ...TASKS].find((candidate) => candidate.name === name);
  if (task) return task;
  throw new SepalError(
    "unsupported",
    `The pool does not know the task ${show(name)}. Name it in a worker file, as serve([factory], [task]), and start that with createPool({ worker }).`,
  );
}

/**
 * Makes this thread a worker for `createPool({ worker })`. It knows the built-in estimators, and
 * also these, with any tasks that they give to `fanOut`.
 */
export function serve(
  estimators: readonly AnyFactory[] = [],
  tasks: readonly AnyTask[] = [],
): void {
  checkFactories("serve", estimators);
  const runners = new Map<number, TaskRunner<never, unknown>>();

  function runBatch({ job, open, items }: Batch): Outcome {
    const results: unknown[] = [];
    let failure: Failure | undefined;
    let began = performance.now();
    try {
      if (open) {
        runners.set(job, findTask(open.task, tasks).open(unpack(open.shared, estimators) as never));
        began = performance.now();
      }
      const runner = runners.get(job) as TaskRunner<never, unknown>;
      for (const item of unpack(items, estimators) as never[]) {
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
