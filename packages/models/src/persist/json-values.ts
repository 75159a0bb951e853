// The values that JSON lacks: NaN, the infinities, -0 and typed arrays.
import { checkLimit, SepalError, show } from "@sepal/linalg";
import { type NumberArray, readArray, writeArray } from "./array-text.js";
import { type JoinedField, splitRecords } from "./joined-records.js";
import type { Tagged } from "./plain.js";

const SPECIAL_NUMBERS: readonly unknown[] = ["NaN", "Infinity", "-Infinity", "-0"];
const ARRAY_TYPES = new Map<unknown, Float64ArrayConstructor | Int32ArrayConstructor>([
  ["float64", Float64Array],
  ["int32", Int32Array],
]);
const BASE64_GROWTH = 4 / 3;

/** Writes the values of one model, and refuses it as soon as they outgrow a string. */
export function valueWriter(): (value: unknown) => unknown {
  let characters = 0;
  const count = (bytes: number): void => {
    characters += Math.ceil(bytes * BASE64_GROWTH);
    checkLimit("savedCharacters", characters, "The model is too large to save: its text");
  };
  return (value) => {
    if (value === null || typeof value === "string" || typeof value === "boolean") return value;
    if (Object.is(value, -0)) return { $: "number", value: "-0" };
    if (typeof value === "number") {
      return Number.isFinite(value) ? value : { $: "number", value: String(value) };
    }
    for (const [tag, type] of ARRAY_TYPES) {
      if (value instanceof type) return { $: tag, ...writeArray(value, count) };
    }
    const found = typeof value === "object" ? `a ${value.constructor?.name}` : show(value);
    throw new SepalError(
      "unsupported",
      `The model holds ${found}, which cannot be saved. Options and state may hold plain objects, arrays, strings, numbers, booleans, null, Float64Array, Int32Array and estimators.`,
    );
  };
}

function readField({
  name,
  lengths,
  values,
  codes,
}: Readonly<Record<string, Tagged>>): JoinedField {
  const read = (array: Tagged, tag: unknown): NumberArray =>
    (ARRAY_TYPES.has(tag) && array?.$ === tag
      ? readValue(array)
      : refuse("records")) as NumberArray;
  return {
    name: String(name),
    lengths: read(lengths, "int32") as Int32Array,
    values: read(values, values?.$),
    codes: codes && (read(codes, "int32") as Int32Array),
  };
}

function refuse(tag: unknown): never {
  throw new Error(`A value tagged ${show(tag)} is malformed.`);
}

export function readValue(tagged: Tagged): unknown {
  const { $: tag, value, fields } = tagged;
  if (tag === "records" && Array.isArray(fields))
    return splitRecords(fields.map((field) => readField(Object(field)))) ?? refuse(tag);
  if (tag === "number" && SPECIAL_NUMBERS.includes(value)) return Number(value);
  const type = ARRAY_TYPES.get(tag);
  return (type && readArray(type, tagged)) ?? refuse(tag);
}
