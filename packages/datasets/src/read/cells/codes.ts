import type { Sighting } from "./context.js";

const ZERO = 0x30;

/** Looks out for whole numbers that are codes, which as numbers would lose digits or merge. */
export class Codes {
  /** The first cell that shows them to be codes. */
  first: Sighting | undefined;
  /** A bit for each digit that has been seen alone, and for each that has been seen after a zero. */
  #bare = 0;
  #padded = 0;

  /** Takes a cell of one or two characters. Months are padded too, but never both 01 and 1. */
  addShort(text: string, start: number, end: number, line: number, row: number): void {
    const digit = text.charCodeAt(end - 1) - ZERO;
    if (!(digit >= 0 && digit <= 9)) return;
    if (end - start === 1) this.#bare |= 1 << digit;
    else if (text.charCodeAt(start) === ZERO && start < end) this.#padded |= 1 << digit;
    if (this.#bare & this.#padded) this.first ??= { text: text.slice(start, end), line, row };
  }
}
