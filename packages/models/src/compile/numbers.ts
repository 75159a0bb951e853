// Chooses how an array is written. Every way is exact, and they differ in how well they compress.
import { checkLimit } from "@sepal/linalg";
import type { Contributions } from "../contract/definition.js";
import { runtime } from "./calls.js";
import { BACKSLASH, FIRST_DIGIT } from "./runtime/numbers.js";

/** Fewer numbers than this do not repay the code that reads another form. */
const FEW = 256;
/** A decimal with more digits than this, runs of 0 or 9 apart, compresses worse than its bits do. */
const SHORT_DIGITS = 13;
/** No number takes more characters than this as a decimal, with its comma. */
const LONGEST = 26;
const MANTISSA_BITS = 52;

/** Half of the 1e-9 within which a compiled model agrees with its source. */
const ROUNDING_ERROR = 5e-10;

/** How far rounding its terms may move a sum. Where the `largest` is a small value, less. */
export function allowedError(scale: Contributions["scale"], largest: number): number {
  return ROUNDING_ERROR * (scale === "value" ? Math.min(1, largest) : 1);
}

export function numberText(value: number): string {
  return Object.is(value, -0) ? "-0" : String(value).replace(/^(-?)0\./, "$1.");
}

/** Undefined unless all are whole. Like digits lie together, so those that seldom change cost little. */
function asWholeNumbers(numbers: Float64Array): Float64Array | undefined {
  if (!numbers.every((number) => Number.isSafeInteger(number) && !Object.is(number, -0)))
    return undefined;
  const least = numbers.reduce((a, b) => Math.min(a, b));
  const span = numbers.reduce((a, b) => Math.max(a, b)) - least;
  if (!Number.isSafeInteger(span)) return undefined;
  let text = "";
  for (let unit = 1; unit <= span; unit *= 64) {
    const codes = new Uint8Array(numbers.length).map((_, at) => {
      const code = FIRST_DIGIT + (Math.floor((numbers[at] - least) / unit) % 64);
      return code + Number(code >= BACKSLASH);
    });
    text = new TextDecoder().decode(codes) + text;
  }
  return runtime.wholeNumbers(least, numbers.length, text);
}

function areLong(numbers: Float64Array): boolean {
  let digits = 0;
  for (let index = 0; index < FEW; index++) {
    const number = numbers[Math.floor((index * numbers.length) / FEW)];
    digits += numberText(number).replace(/0{4,}|9{4,}|\D/g, "").length;
  }
  return digits > FEW * SHORT_DIGITS;
}

/** Undefined unless all are finite. */
function asProducts(numbers: Float64Array): Float64Array | undefined {
  if (!numbers.every(Number.isFinite)) return undefined;
  const bits = new DataView(new ArrayBuffer(8));
  const codeOf = new Map<number, number>();
  const mantissas = new Float64Array(numbers.length);
  const codes = numbers.map((number, at) => {
    // With its mantissa cleared, a number is its signed power of two.
    bits.setFloat64(0, number);
    bits.setBigUint64(0, (bits.getBigUint64(0) >> BigInt(MANTISSA_BITS)) << BigInt(MANTISSA_BITS));
    const power = bits.getFloat64(0) / 2 ** MANTISSA_BITS || Number.MIN_VALUE;
    mantissas[at] = number / power;
    if (!codeOf.has(power)) codeOf.set(power, codeOf.size);
    return codeOf.get(power) as number;
  });
  const whole = asWholeNumbers(mantissas);
  return whole && runtime.products(whole, codes, Float64Array.from(codeOf.keys()));
}

/** The call that gives an array back. */
export function arrayCall(array: Float64Array | Int32Array): object {
  if (array instanceof Int32Array) return runtime.integers(Float64Array.from(array));
  const packed =
    array.length > FEW && (asWholeNumbers(array) ?? (areLong(array) && asProducts(array)));
  if (packed) return packed;
  checkLimit(
    "savedCharacters",
    array.length * LONGEST,
    "The model is too large to compile: its text",
  );
  return runtime.floats(Array.from(array, numberText).join());
}
