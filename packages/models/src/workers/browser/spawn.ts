import type { AnyWorker, Connection, WorkerEvents } from "../connection.js";

export function countCores(): number {
  return navigator.hardwareConcurrency;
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
