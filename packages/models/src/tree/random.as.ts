// SplitMix64 (Steele, Lea and Flood, 2014). Seeding is free, which counts when a fit takes microseconds.
let state: u64 = 0;

function word(high: u32, low: u32): u64 {
  return (u64(high) << 32) | u64(low);
}

export function seedRandom(seed: u32): void {
  state = seed;
}

function nextBits(): u64 {
  state += word(0x9e3779b9, 0x7f4a7c15);
  let bits = state;
  bits = (bits ^ (bits >> 30)) * word(0xbf58476d, 0x1ce4e5b9);
  bits = (bits ^ (bits >> 27)) * word(0x94d049bb, 0x133111eb);
  return bits ^ (bits >> 31);
}

export function randomBelow(count: i32): i32 {
  return i32(((inline.always(nextBits()) >> 32) * u64(count)) >> 32);
}

export function randomUnit(): f64 {
  return f64(i64(nextBits() >> 11)) / f64(i64(1) << 53);
}
