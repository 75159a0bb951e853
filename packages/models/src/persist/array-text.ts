// Typed arrays as text. Most numbers in a tree are small integers, which need a byte or two.
//
// In the packed form each number starts with an unsigned LEB128 code. Codes 1, 2, 3, 4, … stand for
// 0, -1, 1, -2, …, and code 0 is followed by a float64. All is little-endian, as on every platform
// where the kernels run.
import { fromUint8Array, toUint8Array } from "js-base64";

export type NumberArray = Float64Array | Int32Array;

/** The bytes as they are or, if that is shorter, packed, with the count of numbers. */
export type ArrayText = { base64: string } | { packed: string; length: number };

const SMALL_INTEGER = 2 ** 29;
const LONGEST_NUMBER = 9;

// Node's own conversion is several times as quick as the portable one.
function toBase64(bytes: Uint8Array): string {
  const buffer = globalThis.Buffer?.from(bytes.buffer, bytes.byteOffset, bytes.length);
  return buffer?.toString("base64") ?? fromUint8Array(bytes);
}

function fromBase64(text: string): Uint8Array {
  return globalThis.Buffer?.from(text, "base64") ?? toUint8Array(text);
}

function codeOf(number: number): number {
  const integer = number | 0;
  if (integer !== number || integer >= SMALL_INTEGER || integer <= -SMALL_INTEGER) return 0;
  // -0 keeps its sign as a float64.
  if (integer === 0 && 1 / number < 0) return 0;
  return ((integer << 1) ^ (integer >> 31)) + 1;
}

/** The packed form, or undefined once it is no shorter than the bytes as they are. */
function pack(numbers: NumberArray): Uint8Array | undefined {
  const { length, byteLength } = numbers;
  const bytes = new Uint8Array(byteLength + LONGEST_NUMBER);
  const view = new DataView(bytes.buffer);
  let at = 0;
  for (let i = 0; i < length && at < byteLength; i++) {
    let code = codeOf(numbers[i]);
    if (code === 0) {
      view.setFloat64(at + 1, numbers[i], true);
      at += LONGEST_NUMBER;
      continue;
    }
    for (; code > 0x7f; code >>= 7) bytes[at++] = code | 0x80;
    bytes[at++] = code;
  }
  return at < byteLength ? bytes.subarray(0, at) : undefined;
}

/** Fills `numbers`, and returns whether the bytes held just so many. */
function unpack(bytes: Uint8Array, numbers: NumberArray): boolean {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let at = 0;
  for (let i = 0; i < numbers.length; i++) {
    let byte = bytes[at++];
    let code = byte & 0x7f;
    for (let shift = 7; byte > 0x7f; shift += 7) {
      byte = bytes[at++];
      code |= (byte & 0x7f) << shift;
    }
    if (code !== 0) {
      numbers[i] = ((code - 1) >> 1) ^ -((code - 1) & 1);
    } else {
      if (at + 8 > bytes.length) return false;
      numbers[i] = view.getFloat64(at, true);
      at += 8;
    }
  }
  return at === bytes.length;
}

/** `onBytes` hears of the size before any text is made. */
export function writeArray(numbers: NumberArray, onBytes: (count: number) => void): ArrayText {
  const { buffer, byteOffset, byteLength, length } = numbers;
  const packed = pack(numbers);
  onBytes(packed?.length ?? byteLength);
  if (packed) return { packed: toBase64(packed), length };
  return { base64: toBase64(new Uint8Array(buffer, byteOffset, byteLength)) };
}

/** Undefined if the text is malformed. */
export function readArray(
  Type: Float64ArrayConstructor | Int32ArrayConstructor,
  { base64, packed, length }: Readonly<Record<string, unknown>>,
): NumberArray | undefined {
  if (typeof base64 === "string") {
    const bytes = new Uint8Array(fromBase64(base64));
    return bytes.length % Type.BYTES_PER_ELEMENT === 0 ? new Type(bytes.buffer) : undefined;
  }
  if (typeof packed !== "string" || typeof length !== "number") return undefined;
  const bytes = fromBase64(packed);
  // Each number takes a byte or more, so a short file cannot ask for much memory.
  if (!Number.isInteger(length) || length < 0 || length > bytes.length) return undefined;
  const numbers = new Type(length);
  return unpack(bytes, numbers) ? numbers : undefined;
}
