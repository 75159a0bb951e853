import type { AnyWorker, Connection, WorkerEvents } from "../connection.js";

/** A page and its workers share about a hundred wasm memories, and each worker needs a few. */
const MAX_CORES = 16;

export function countCores(): number {
  return Math.min(navigator.hardwareConcurrency, MAX_CORES);
}

export function startWorker(): AnyWorker {
  // Bundlers find the worker's file by this very form.
  return new Worker(new URL("../main.js", import.meta.url), { type: "module" });
}

export function connect(started: AnyWorker, { onReply, onEnd }: WorkerEvents): Connection {
  const worker = started as Worker;
  worker.addEventListener("message", ({ data }) => {
    if (data.lock) navigator.locks.request(data.lock, () => onEnd("it closed"));
    onReply(data);
  });
  worker.addEventListener("messageerror", () => onEnd("its message could not be read"));
  worker.addEventListener("error", (event) => {
    // The job's error reports it, so the page need not.
    event.preventDefault();
    onEnd(event.message ?? "its file did not load");
  });
  return {
    send: (request) => worker.postMessage(request),
    keepAlive: () => {},
    stop: async () => worker.terminate(),
  };
}
