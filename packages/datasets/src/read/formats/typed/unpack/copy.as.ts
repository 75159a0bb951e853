// Copies go a vector at a time, so they read and write up to 15 bytes past their end.
const VECTOR: usize = 16;

/** For each distance below a vector's length, the lanes that repeat that many bytes. */
const REPEATS = memory.data(16 * 16, 16);
for (let i: usize = VECTOR; i < VECTOR * VECTOR; i++)
  store<u8>(REPEATS + i, (i % VECTOR) % (i / VECTOR));

export function copyBytes(to: usize, from: usize, count: usize): void {
  let i: usize = 0;
  do {
    v128.store(to + i, v128.load(from + i));
    i += VECTOR;
  } while (i < count);
}

/** Repeats the output from `distance` bytes back, which may overlap what is being written. */
export function copyMatch(to: usize, distance: usize, count: usize): void {
  if (distance >= VECTOR) {
    inline.always(copyBytes(to, to - distance, count));
    return;
  }
  const lanes = REPEATS + distance * VECTOR;
  const pattern = i8x16.swizzle(v128.load(to - distance), v128.load(lanes));
  v128.store(to, pattern);
  // The last lane tells how far the pattern is into a repeat, and so where whole ones end.
  const step = VECTOR - 1 - usize(load<u8>(lanes, VECTOR - 1));
  for (let i = step; i < count; i += step) v128.store(to + i, pattern);
}
