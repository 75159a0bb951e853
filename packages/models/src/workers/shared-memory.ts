/**
 * A pool's shared buffers, lent to one job after another. The collector frees a shared buffer only
 * when every thread has dropped it, and feels no pressure to, so new ones for each job would pile up.
 */
export class SharedMemory {
  /** By size, which is a power of two. Pages that are never written take no memory. */
  readonly #spare = new Map<number, SharedArrayBuffer[]>();

  /** A copy that all threads can read, until its buffer is given back. */
  lend(array: Float64Array): Float64Array<SharedArrayBuffer> {
    const bytes = 2 ** Math.ceil(Math.log2(array.byteLength));
    const buffer = this.#spare.get(bytes)?.pop() ?? new SharedArrayBuffer(bytes);
    const copy = new (array.constructor as Float64ArrayConstructor)(buffer, 0, array.length);
    copy.set(array);
    return copy;
  }

  takeBack(buffer: SharedArrayBuffer): void {
    const spare = this.#spare.get(buffer.byteLength) ?? [];
    spare.push(buffer);
    this.#spare.set(buffer.byteLength, spare);
  }

  clear(): void {
    this.#spare.clear();
  }
}
