// Chooses how an array is written. The ways differ in how well they compress, and round only if asked.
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
const EXPONENT_BIAS = 1023;
const LEAST_EXPONENT = -1074;

/** Half of the 1e-9 within which a compiled model agrees with its source. */
const ROUNDING_ERROR = 5e-10;

/** How far rounding its terms may move a sum. Where the `largest` is a small value, less. */
export function allowedError(scale: Contributions["scale"], largest: number): number {
  // A probability moves at most half as far as the logits do.
  return ROUNDING_ERROR * (scale === "logit" ? 2 : Math.min(1, largest));
}

export function numberText(value: number): string {
  return Object.is(value, -0) ? "-0" : String(value).replace(/^(-?)0\./, "$1.");
}

/** Undefined unless all are whole. Like digits lie together, so those that seldom change cost little. */
function asWholeNumbers(numbers: Float64Array): Float64Array | undefined {
  if (!numbers.every((number) => Number.isSafeInteger(number) && !Object.is(number, -0)))
    return undefined;
  const least = numbers.reduce((a, b) => Math.min(a, b), numbers[0] ?? 0);
  const span = numbers.reduce((a, b) => Math.max(a, b), least) - least;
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

/** Finite numbers, to so many bits after the leading one. */
export function toBits(numbers: Float64Array, bits: number): Float64Array {
  const view = new DataView(new ArrayBuffer(8));
  const codes = numbers.map((number) => {
    view.setFloat64(0, number);
    const biased = (view.getUint16(0) >> 4) & 0x7ff;
    const exponent = Math.max(biased - EXPONENT_BIAS - bits, LEAST_EXPONENT);
    return 2 * exponent + (view.getUint8(0) >> 7);
  });
  const mantissas = numbers.map((number, at) =>
    Math.round(Math.abs(number) / 2 ** (codes[at] >> 1)),
  );
  return runtime.products(asWholeNumbers(mantissas) ?? mantissas, asWholeNumbers(codes) ?? codes);
}

/** Numbers to within about `error`, or exactly if there is nothing to round away. */
export function toWithin(numbers: Float64Array, error: number): Float64Array {
  const step = Number((2 * error).toPrecision(2));
  const counts = asWholeNumbers(numbers.map((number) => Math.round(number / step) + 0));
  return counts ? runtime.multiples(step, counts) : numbers;
}

/** The call that gives an array back. */
export function arrayCall(array: Float64Array | Int32Array): object {
  if (array instanceof Int32Array) return runtime.integers(Float64Array.from(array));
  if (array.length > FEW) {
    const whole = asWholeNumbers(array);
    if (whole) return whole;
    if (areLong(array) && array.every(Number.isFinite)) return toBits(array, MANTISSA_BITS);
  }
  checkLimit(
    "savedCharacters",
    array.length * LONGEST,
    "The model is too large to compile: its text",
  );
  return runtime.floats(Array.from(array, numberText).join());
}
