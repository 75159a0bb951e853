import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import type { AnyWorker, Connection, WorkerEvents } from "../connection.js";

export function countCores(): number {
  return availableParallelism();
}

export function startWorker(): AnyWorker {
  // The parent's flags would be inherited, and some, such as --input-type, stop a file from loading.
  return new Worker(new URL("../main.js", import.meta.url), { execArgv: [] });
}

export function connect(started: AnyWorker, { onReply, onEnd }: WorkerEvents): Connection {
  const worker = started as Worker;
  worker.on("message", onReply);
  worker.on("messageerror", (error) => onEnd(error.message, error));
  worker.on("error", (error) => onEnd(String(error?.message ?? error), error));
  worker.on("exit", (code) => onEnd(`it exited with code ${code}`));
  return {
    send: (request) => worker.postMessage(request),
    keepAlive: (wanted) => (wanted ? worker.ref() : worker.unref()),
    stop: () => worker.terminate(),
  };
}
