// A kernel's binary as text. Base64 spells a run of bytes in three ways, by where it starts, which hides
// repeats from gzip. Here a byte always has one spelling, and the download is a quarter smaller.

/** A byte is a digit from "(" to "w", after "x", "y" or "z" if it has 80, 160 or 240 more. */
const FIRST_DIGIT = 40;
const DIGITS = 80;

export function textOfBytes(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => {
    const digit = String.fromCharCode(FIRST_DIGIT + (byte % DIGITS));
    return ["", "x", "y", "z"][Math.floor(byte / DIGITS)] + digit;
  }).join("");
}

export function bytesOf(text: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(text.length);
  let count = 0;
  for (let at = 0; at < text.length; at++) {
    const digit = text.charCodeAt(at) - FIRST_DIGIT;
    if (digit < DIGITS) bytes[count++] += digit;
    else bytes[count] = (digit - DIGITS + 1) * DIGITS;
  }
  return bytes.subarray(0, count);
}
