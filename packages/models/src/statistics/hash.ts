import type { Features } from "../data/features.js";

const bits = new DataView(new ArrayBuffer(8));

/** Folds 32 bits into a hash, so that each of them affects all of the result. */
export function mixBits(hash: number, word: number): number {
  let mixed = Math.imul(hash ^ word ^ 0x9e3779b9, 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35);
  return mixed ^ (mixed >>> 16);
}

/** Folds a number into a hash. Both zeros count as one value, and so do all NaNs. */
export function mixNumber(hash: number, value: number): number {
  if (Number.isNaN(value)) return mixBits(hash, -1);
  bits.setFloat64(0, value + 0, true);
  return mixBits(mixBits(hash, bits.getInt32(0, true)), bits.getInt32(4, true));
}

function mixText(hash: number, text: string): number {
  let mixed = mixBits(hash, text.length);
  for (let i = 0; i < text.length; i++) mixed = mixBits(mixed, text.charCodeAt(i));
  return mixed;
}

/** Text counts by its spelling, since its codes differ from call to call. */
export function hashRow({ cols, data, columns }: Features, row: number, seed: number): number {
  let hash = mixBits(0, seed);
  for (let col = 0; col < cols; col++) {
    const value = data[row * cols + col];
    const text = columns[col].categories?.[value];
    hash = text === undefined ? mixNumber(hash, value) : mixText(hash, text);
  }
  return hash;
}
