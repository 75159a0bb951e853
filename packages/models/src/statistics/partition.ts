import { mixBits } from "./hash.js";

/**
 * Quickselect: moves the key that sorting would put at `nth` there, with none larger before it and
 * none smaller after it, within [start, end). `companions` are moved along with their keys.
 */
export function partitionAt(
  keys: Float64Array,
  start: number,
  end: number,
  nth: number,
  companions?: Int32Array,
): void {
  for (let low = start, high = end - 1, round = 0; low < high; round++) {
    // A scattered pivot keeps sorted and periodic columns from taking quadratic time.
    const pivot = keys[low + ((mixBits(high, round) >>> 1) % (high - low + 1))];
    let left = low;
    let right = high;
    while (left <= right) {
      while (keys[left] < pivot) left++;
      while (keys[right] > pivot) right--;
      if (left > right) break;
      const key = keys[left];
      keys[left] = keys[right];
      keys[right] = key;
      if (companions) {
        const companion = companions[left];
        companions[left] = companions[right];
        companions[right] = companion;
      }
      left++;
      right--;
    }
    if (nth <= right) high = right;
    else if (nth >= left) low = left;
    else return;
  }
}
