// `@sepal/models/queue`: fits on other machines, through BullMQ. It needs Node.
export { connectQueue, type Queue } from "../queue/client/connect.js";
export type { QueueOptions, WorkerInfo } from "../queue/options.js";
export { type QueueWorker, type ServeOptions, serveQueue } from "../queue/worker/serve-queue.js";
