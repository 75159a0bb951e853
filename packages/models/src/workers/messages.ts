// What the pool and its workers say to each other, and how values cross between them.
import { SepalError, show } from "@sepal/linalg";
import type { AnyFactory } from "../contract/fitted.js";
import { checkRecord } from "../persist/check-record.js";
import { fromPlain, toPlain } from "../persist/plain.js";
import type { Failure } from "../runtime/failure.js";
import type { Job } from "../runtime/job.js";
import type { SharedMemory } from "./shared-memory.js";

interface Origin {
  /** It came from another machine, so its models are checked as a file's are. */
  readonly isRemote?: boolean;
}

/** Items to run. The first batch of a job that a worker gets also has its parts. */
export interface Batch extends Origin {
  readonly job: number;
  readonly parts?: unknown;
  /** The model of a job that predicts. A worker that has kept the one with this id uses that. */
  readonly model?: { readonly id: number; readonly plain: unknown };
  readonly items: unknown;
  /** How many other workers its items may ask for as helpers. */
  readonly helperCount?: number;
}

export type Request = Batch | { readonly close: number };

/** The results of a batch, up to the first item that failed. */
export interface BatchResult extends Origin {
  readonly results: unknown;
  readonly milliseconds: number;
  readonly failure?: Failure;
}

export type Reply =
  BatchResult | { readonly helpWanted: Job } | { readonly ready: true; readonly lock?: string };

export interface Packed {
  readonly plain: unknown;
  /** The size of its typed arrays. */
  readonly bytes: number;
  /** The estimators in it that are not built in. */
  readonly estimators: readonly AnyFactory[];
  readonly borrowed: readonly SharedArrayBuffer[];
}

/** Below this, a copy for each worker costs less than shared memory. */
const SHARED_FROM_BYTES = 65_536;

/** A value as `postMessage` can carry it. With `memory`, all workers read one copy of large arrays. */
export function pack(value: unknown, memory?: SharedMemory): Packed {
  const carried = new Map<unknown, unknown>();
  const estimators: AnyFactory[] = [];
  const borrowed: SharedArrayBuffer[] = [];
  let bytes = 0;
  const carry = (array: Float64Array): Float64Array => {
    bytes += array.byteLength;
    if (memory && array.byteLength >= SHARED_FROM_BYTES) {
      const copy = memory.lend(array);
      borrowed.push(copy.buffer);
      return copy;
    }
    // Cloning a view copies the whole buffer behind it, and a shared buffer may be lent again.
    const isWhole =
      array.buffer instanceof ArrayBuffer && array.byteLength === array.buffer.byteLength;
    return isWhole ? array : array.slice();
  };
  const leaf = (item: unknown): unknown => {
    if (typeof item === "function") {
      throw new SepalError(
        "unsupported",
        "A function cannot go to another thread. Make the estimator's options and state plain data, or leave out the pool.",
      );
    }
    if (!ArrayBuffer.isView(item)) return item;
    if (!carried.has(item)) carried.set(item, carry(item as Float64Array));
    return carried.get(item);
  };
  const plain = toPlain(value, { leaf, onCustom: (factory) => estimators.push(factory) });
  return { plain, bytes, estimators, borrowed };
}

export function unpack(
  plain: unknown,
  estimators: readonly AnyFactory[],
  isRemote = false,
): unknown {
  const [owner, start] = isRemote
    ? ["A worker of the queue", "serveQueue(address, { worker })"]
    : ["The pool", "createPool({ worker })"];
  return fromPlain(plain, {
    estimators,
    check: isRemote ? checkRecord : undefined,
    missing: (kind) =>
      new SepalError(
        "unsupported",
        `${owner} does not know the estimator ${show(kind)}. Write a worker file that calls serve([factory]) from @sepal/models/worker, and start it with ${start}, or leave out the pool.`,
      ),
  });
}
