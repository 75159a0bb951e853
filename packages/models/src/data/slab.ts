// A new buffer takes microseconds, as long as a small tree takes to grow, so small arrays share one.

const SLAB_BYTES = 32_768;
/** An array keeps its whole slab alive, so only those up to this size lie in one. */
const SMALL_BYTES = 4_096;

let slab: ArrayBuffer | undefined;
let used = 0;

/** Zeroed memory on an 8-byte boundary. Its buffer may hold other arrays too. */
export function reserveBytes(bytes: number): { buffer: ArrayBuffer; offset: number } {
  if (bytes > SMALL_BYTES) return { buffer: new ArrayBuffer(bytes), offset: 0 };
  if (!slab || used + bytes >= slab.byteLength) {
    slab = new ArrayBuffer(SLAB_BYTES);
    used = 0;
  }
  const offset = used;
  used += 8 * Math.ceil(bytes / 8);
  return { buffer: slab, offset };
}

export function reserveFloats(count: number): Float64Array {
  const { buffer, offset } = reserveBytes(8 * count);
  return new Float64Array(buffer, offset, count);
}
