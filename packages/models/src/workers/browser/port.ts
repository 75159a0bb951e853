import type { Reply, Request } from "../messages.js";

export const IS_WORKER = typeof document === "undefined";

/** Takes requests from the pool, and tells it that this worker is ready. */
export function listen(onRequest: (request: Request) => void): void {
  addEventListener("message", ({ data }) => onRequest(data));
  // No event says that a web worker has ended, but the locks that it held come free.
  const holdLock = async (): Promise<never> => {
    const lock = `sepal-worker-${crypto.randomUUID()}`;
    return navigator.locks.request(lock, () => {
      reply({ ready: true, lock });
      return new Promise<never>(() => {});
    });
  };
  // An insecure or sandboxed page has no locks.
  holdLock().catch(() => reply({ ready: true }));
}

export function reply(message: Reply): void {
  postMessage(message);
}
