// A long list of small records of typed arrays, such as boosted trees, is saved field by field.
// The JSON around each array would otherwise outweigh the numbers in it.
import { isPlainObject } from "@sepal/linalg/options";
import type { NumberArray } from "./array-text.js";

const MIN_RECORDS = 8;
/** Larger records gain nothing for the copy that joining makes. */
const MAX_MEAN_BYTES = 16_384;

/** One field of all the records. */
export interface JoinedField {
  readonly name: string;
  readonly lengths: Int32Array;
  /** One record's numbers after another's or, with `codes`, each distinct number once. */
  readonly values: NumberArray;
  /** Indices into `values`. */
  readonly codes?: Int32Array;
}

type Records = readonly Readonly<Record<string, NumberArray>>[];

function areJoinable(items: readonly unknown[]): items is Records {
  if (items.length < MIN_RECORDS || !isPlainObject(items[0])) return false;
  const fields = Object.entries(items[0]);
  let bytes = 0;
  for (const item of items) {
    if (!isPlainObject(item) || Object.keys(item).length !== fields.length) return false;
    for (const [name, first] of fields) {
      const [array, Type] = [item[name], first instanceof Int32Array ? Int32Array : Float64Array];
      if (!(array instanceof Type)) return false;
      bytes += array.byteLength;
    }
  }
  return fields.length > 0 && bytes <= MAX_MEAN_BYTES * items.length;
}

/** Fractions that repeat, as thresholds do, are written once. Integers are short anyway. */
function withoutRepeats(values: NumberArray): Pick<JoinedField, "values" | "codes"> {
  if (values.every(Number.isInteger)) return { values };
  const places = new Map<number, number>();
  const codes = new Int32Array(values.length);
  for (let i = 0; i < values.length; i++) {
    // A map takes -0 for 0.
    if (places.size > values.length / 2 || Object.is(values[i], -0)) return { values };
    codes[i] = places.get(values[i]) ?? places.size;
    if (codes[i] === places.size) places.set(values[i], codes[i]);
  }
  return { values: Float64Array.from(places.keys()), codes };
}

/** Undefined unless the items are many small records with the same typed arrays. */
export function joinRecords(items: readonly unknown[]): JoinedField[] | undefined {
  if (!areJoinable(items)) return undefined;
  return Object.entries(items[0]).map(([name, first]) => {
    const lengths = Int32Array.from(items, (item) => item[name].length);
    const total = lengths.reduce((sum, length) => sum + length);
    const values = first instanceof Int32Array ? new Int32Array(total) : new Float64Array(total);
    for (let i = 0, at = 0; i < items.length; at += lengths[i++]) values.set(items[i][name], at);
    return { name, lengths, ...withoutRepeats(values) };
  });
}

function splitField({ lengths, values, codes }: JoinedField): NumberArray[] | undefined {
  if (codes?.some((code) => !(code in values))) return undefined;
  const numbers = codes ? new Float64Array(codes).map((code) => values[code]) : values;
  const parts: NumberArray[] = [];
  let end = 0;
  for (const length of lengths) {
    if (length < 0) return undefined;
    parts.push(numbers.slice(end, end + length));
    end += length;
  }
  return end === numbers.length ? parts : undefined;
}

/** Undefined if the fields do not fit together. */
export function splitRecords(fields: readonly JoinedField[]): Records | undefined {
  const parts = fields.map(splitField);
  if (parts.some((part) => !part || part.length !== parts[0]?.length)) return undefined;
  return parts[0]?.map((_, record) =>
    Object.fromEntries(fields.map(({ name }, at) => [name, (parts[at] as NumberArray[])[record]])),
  );
}
