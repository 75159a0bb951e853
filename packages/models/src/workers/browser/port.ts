import type { Reply, Request } from "../messages.js";

export function listen(onRequest: (request: Request) => void): void {
  addEventListener("message", ({ data }) => onRequest(data));
  // No event says that a web worker has ended, but the locks that it held come free.
  const lock = `sepal-worker-${crypto.getRandomValues(new Uint32Array(4)).join("-")}`;
  navigator.locks?.request(lock, () => {
    postMessage({ lock });
    return new Promise(() => {});
  });
}

export function reply(message: Reply): void {
  postMessage(message);
}
