// Arrays are written as text, which compilers and bundlers pass over quickly. `../numbers.ts` writes it.

/** Digits are the 64 characters from this one on, without the backslash. */
export const FIRST_DIGIT = 59;
export const BACKSLASH = 92;

export function floats(text: string): Float64Array {
  return new Float64Array(text ? text.split(",").map(Number) : []);
}

/** In base 64, counting from `least`: the first digit of every number, then the second, and so on. */
export function wholeNumbers(least: number, count: number, text: string): Float64Array {
  const numbers = new Float64Array(count);
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    numbers[at % count] =
      numbers[at % count] * 64 + (code - FIRST_DIGIT - Number(code > BACKSLASH));
  }
  return numbers.map((number) => number + least);
}

export function integers(numbers: Float64Array): Int32Array {
  return new Int32Array(numbers);
}

export function multiples(step: number, counts: Float64Array): Float64Array {
  return counts.map((count) => count * step);
}

/** A code is twice the exponent of two, plus 1 for a negative number. */
export function products(mantissas: Float64Array, codes: Float64Array): Float64Array {
  return mantissas.map(
    (mantissa, at) => (codes[at] & 1 ? -mantissa : mantissa) * 2 ** (codes[at] >> 1),
  );
}
