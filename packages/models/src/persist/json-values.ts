// The values that JSON lacks: NaN, the infinities, -0 and typed arrays.
import { checkLimit, SepalError, show } from "@sepal/linalg";
import { fromUint8Array, toUint8Array } from "js-base64";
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
  return (value) => {
    if (value === null || typeof value === "string" || typeof value === "boolean") return value;
    if (Object.is(value, -0)) return { $: "number", value: "-0" };
    if (typeof value === "number") {
      return Number.isFinite(value) ? value : { $: "number", value: String(value) };
    }
    for (const [tag, type] of ARRAY_TYPES) {
      if (!(value instanceof type)) continue;
      characters += Math.ceil(value.byteLength * BASE64_GROWTH);
      checkLimit("savedCharacters", characters, "The model is too large to save: its text");
      // Little-endian, as on every platform where the kernels run.
      const bytes = new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
      return { $: tag, base64: fromUint8Array(bytes) };
    }
    const found = typeof value === "object" ? `a ${value.constructor?.name}` : show(value);
    throw new SepalError(
      "unsupported",
      `The model holds ${found}, which cannot be saved. Options and state may hold plain objects, arrays, strings, numbers, booleans, null, Float64Array, Int32Array and estimators.`,
    );
  };
}

export function readValue({ $: tag, value, base64 }: Tagged): unknown {
  if (tag === "number" && SPECIAL_NUMBERS.includes(value)) return Number(value);
  const type = ARRAY_TYPES.get(tag);
  const bytes = typeof base64 === "string" ? toUint8Array(base64) : undefined;
  if (type && bytes && bytes.length % type.BYTES_PER_ELEMENT === 0) {
    return new type(bytes.buffer as ArrayBuffer);
  }
  throw new Error(`A value tagged ${show(tag)} is malformed.`);
}
