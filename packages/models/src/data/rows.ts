// Arrays with a value for each row.
import { SepalError, show } from "@sepal/linalg";

export function checkIsArray(values: unknown, name: string): void {
  if (Array.isArray(values) || ArrayBuffer.isView(values)) return;
  throw new SepalError("invalid-input", `${name} must be an array, not ${show(values)}.`);
}

export function checkRowCount(values: ArrayLike<unknown>, name: string, rows: number): void {
  if (values?.length === rows) return;
  throw new SepalError(
    "shape-mismatch",
    `X has ${rows} rows, but ${name} has ${values?.length ?? "no"} values.`,
  );
}

/** The indices from `start` up to `end`. */
export function range(start: number, end: number): Int32Array {
  const indices = new Int32Array(end - start);
  for (let i = 0; i < indices.length; i++) indices[i] = start + i;
  return indices;
}

/** At most `most` indices below `count`, evenly spaced from 0. */
export function evenSample(count: number, most: number): Int32Array {
  const stride = Math.ceil(count / most) || 1;
  return new Int32Array(Math.ceil(count / stride)).map((_, at) => at * stride);
}

/** The values at some rows. */
export function pick<Value>(values: ArrayLike<Value>, rows: ArrayLike<number>): Value[] {
  const picked = new Array<Value>(rows.length);
  for (let i = 0; i < rows.length; i++) picked[i] = values[rows[i]];
  return picked;
}

/** The numbers at some rows, in an array of the same type. */
export function gather<Values extends Int32Array | Float64Array>(
  values: Values,
  rows: Int32Array,
): Values {
  const gathered = new (values.constructor as new (length: number) => Values)(rows.length);
  for (let i = 0; i < rows.length; i++) gathered[i] = values[rows[i]];
  return gathered;
}

/** How often each code below `count` occurs, among every `step`th value from `start`. NaN is no code. */
export function countCodes(values: Float64Array, count: number, start = 0, step = 1): Int32Array {
  const counts = new Int32Array(count);
  // A float as an index is slow until V8 has optimised the loop.
  for (let at = start; at < values.length; at += step)
    if (values[at] >= 0) counts[values[at] | 0]++;
  return counts;
}

/** For each code below `count`, the rows that have it, in order. */
export function rowsByCode(codes: Int32Array, count: number): Int32Array[] {
  const next = new Int32Array(count + 1);
  for (let row = 0; row < codes.length; row++) next[codes[row] + 1]++;
  for (let code = 0; code < count; code++) next[code + 1] += next[code];
  const sorted = new Int32Array(codes.length);
  const members: Int32Array[] = [];
  for (let code = 0; code < count; code++)
    members.push(sorted.subarray(next[code], next[code + 1]));
  for (let row = 0; row < codes.length; row++) sorted[next[codes[row]]++] = row;
  return members;
}
