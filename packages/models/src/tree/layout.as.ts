// Lets each part of a kernel place its own buffers. The caller then allocates `reservedBytes()`.
const CACHE_LINE: u64 = 64;

let base: usize = 0;
let reserved: u64 = 0;

export function startLayout(address: usize): void {
  base = address;
  reserved = 0;
}

/** A line of slack follows each buffer, so that vector loops may run past its end. */
export function reserve(count: i32, itemBytes: i32): usize {
  const address = base + usize(reserved);
  reserved += (u64(count) * u64(itemBytes) + 2 * CACHE_LINE - 1) & ~(CACHE_LINE - 1);
  return address;
}

export function reservedBytes(): f64 {
  return f64(reserved);
}
