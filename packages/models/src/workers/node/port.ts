import { parentPort } from "node:worker_threads";
import { SepalError } from "@sepal/linalg";
import type { Reply, Request } from "../messages.js";

/** Takes requests from the pool, and tells it that this worker is ready. */
export function listen(onRequest: (request: Request) => void): void {
  if (!parentPort) {
    throw new SepalError(
      "unsupported",
      "serve runs in a worker. Do not import its file: start it with createPool({ worker }).",
    );
  }
  parentPort.on("message", onRequest);
  reply({ ready: true });
}

export function reply(message: Reply): void {
  parentPort?.postMessage(message);
}
