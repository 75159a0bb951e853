import { parentPort } from "node:worker_threads";
import type { Reply, Request } from "../messages.js";

export const IS_WORKER = parentPort !== null;

/** Takes requests from the pool, and tells it that this worker is ready. */
export function listen(onRequest: (request: Request) => void): void {
  parentPort?.on("message", onRequest);
  reply({ ready: true });
}

export function reply(message: Reply): void {
  parentPort?.postMessage(message);
}
