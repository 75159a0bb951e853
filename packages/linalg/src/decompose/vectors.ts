/** The sum of the products of two vectors' values, taken in order. */
export function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

/** `target = a + factor * b` */
export function combine(
  target: Float64Array,
  a: Float64Array,
  factor: number,
  b: Float64Array,
): void {
  for (let i = 0; i < target.length; i++) target[i] = a[i] + factor * b[i];
}
