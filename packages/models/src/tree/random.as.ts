// SplitMix64 (Steele, Lea and Flood, 2014). Seeding is free, which counts when a fit takes microseconds.
let state: u64 = 0;

function word(high: u32, low: u32): u64 {
  return (u64(high) << 32) | u64(low);
}

export function seedRandom(seed: u32): void {
  state = seed;
}

function advanced(from: u64, draws: i32): u64 {
  return from + u64(draws) * word(0x9e3779b9, 0x7f4a7c15);
}

function mixed(bits: u64): u64 {
  bits = (bits ^ (bits >> 30)) * word(0xbf58476d, 0x1ce4e5b9);
  bits = (bits ^ (bits >> 27)) * word(0x94d049bb, 0x133111eb);
  return bits ^ (bits >> 31);
}

function nextBits(): u64 {
  state = inline.always(advanced(state, 1));
  return inline.always(mixed(state));
}

export function randomBelow(count: i32): i32 {
  return i32(((inline.always(nextBits()) >> 32) * u64(count)) >> 32);
}

/** Sets the next draws aside, for `unitAt` to give in any order and on any thread. */
export function reserveDraws(count: i32): u64 {
  const start = state;
  state = advanced(state, count);
  return start;
}

export function unitAt(start: u64, index: i32): f64 {
  const bits = inline.always(mixed(inline.always(advanced(start, index + 1))));
  return f64(i64(bits >> 11)) / f64(i64(1) << 53);
}

export function randomUnit(): f64 {
  return inline.always(unitAt(inline.always(reserveDraws(1)), 0));
}
