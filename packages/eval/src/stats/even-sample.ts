/** At most `most` indices below `count`, evenly spaced from 0. */
export function evenSample(count: number, most: number): Int32Array {
  const stride = Math.ceil(count / most) || 1;
  return new Int32Array(Math.ceil(count / stride)).map((_, at) => at * stride);
}
