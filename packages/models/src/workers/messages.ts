// What the pool and its workers say to each other, and how values cross between them.
import { type ErrorCode, SepalError, show } from "@sepal/linalg";
import type { AnyFactory } from "../contract/fitted.js";
import { fromPlain, toPlain } from "../persist/plain.js";

/** Items to run. The first batch of a job that a worker gets also opens the job. */
export interface Batch {
  readonly job: number;
  readonly open?: { readonly task: string; readonly shared: unknown };
  readonly items: unknown;
}

export type Request = Batch | { readonly close: number };

/** Cloning keeps the built-in error classes only, so a `SepalError` crosses as its fields. */
export type Failure =
  { readonly code: ErrorCode; readonly message: string } | { readonly thrown: unknown };

/** The results of a batch, up to the first item that failed. */
export interface Outcome {
  readonly results: unknown;
  readonly milliseconds: number;
  readonly failure?: Failure;
}

export type Reply = Outcome | { readonly ready: true };

export interface Packed {
  readonly plain: unknown;
  /** The size of its typed arrays. */
  readonly bytes: number;
  /** The estimators in it that are not built in. */
  readonly estimators: readonly AnyFactory[];
}

/** Below this, a copy for each worker costs less than shared memory. */
const SHARED_FROM_BYTES = 65_536;

function inSharedMemory(array: Float64Array): Float64Array {
  const type = array.constructor as Float64ArrayConstructor;
  const copy = new type(new SharedArrayBuffer(array.byteLength));
  copy.set(array);
  return copy;
}

/** A value as `postMessage` can carry it. With `share`, all workers read one copy of large arrays. */
export function pack(value: unknown, share = false): Packed {
  // A page has shared memory only if it is cross-origin isolated.
  const canShare = share && typeof SharedArrayBuffer === "function";
  const copies = new Map<unknown, unknown>();
  const estimators: AnyFactory[] = [];
  let bytes = 0;
  const leaf = (item: unknown): unknown => {
    if (typeof item === "function") {
      throw new SepalError(
        "unsupported",
        "A function cannot go to another thread. Make the estimator's options and state plain data, or leave out the pool.",
      );
    }
    if (!ArrayBuffer.isView(item)) return item;
    const array = item as Float64Array;
    bytes += array.byteLength;
    const isShared = canShare && array.byteLength >= SHARED_FROM_BYTES;
    // Cloning a view would copy the whole buffer behind it.
    if (!isShared && array.byteLength === array.buffer.byteLength) return array;
    if (!copies.has(array)) copies.set(array, isShared ? inSharedMemory(array) : array.slice());
    return copies.get(array);
  };
  const plain = toPlain(value, { leaf, onCustom: (factory) => estimators.push(factory) });
  return { plain, bytes, estimators };
}

export function unpack(plain: unknown, estimators: readonly AnyFactory[]): unknown {
  return fromPlain(plain, {
    estimators,
    missing: (kind) =>
      new SepalError(
        "unsupported",
        `The pool does not know the estimator ${show(kind)}. Write a worker file that calls serve([factory]) from @sepal/models/worker, and start it with createPool({ worker }), or leave out the pool.`,
      ),
  });
}

export function toFailure(thrown: unknown): Failure {
  return thrown instanceof SepalError ? { code: thrown.code, message: thrown.message } : { thrown };
}

export function fromFailure(failure: Failure): unknown {
  return "code" in failure ? new SepalError(failure.code, failure.message) : failure.thrown;
}
