import type { Reply, Request } from "./messages.js";

/** A `Worker` of `node:worker_threads` or of a browser. */
export interface AnyWorker {
  postMessage(message: unknown): void;
  terminate(): unknown;
}

export interface WorkerEvents {
  onReply(reply: Reply): void;
  /** The worker failed or ended. It may be called more than once. */
  onEnd(reason: string, cause?: unknown): void;
}

/** The pool's end of a worker, which each platform's `#spawn` provides. */
export interface Connection {
  send(request: Request): void;
  /** Whether the worker keeps the process running. */
  keepAlive(wanted: boolean): void;
  stop(): Promise<unknown>;
}
