import { message, SepalError } from "@sepal/linalg";
import type { ColumnReader } from "../cells/column-reader.js";
import type { Row } from "../grid/row.js";
import { invalidFile } from "../source.js";

const TAB = 0x09;
const LF = 0x0a;
const CR = 0x0d;
const SPACE = 0x20;
const INCOMPLETE = -1;

/** In characters. A quote that is never closed would otherwise swallow the whole file. */
const LONGEST_ROW = 16_000_000;

export interface Dialect {
  /** One character. A space stands for any run of spaces. */
  readonly delimiter: string;
  readonly quote: string | false;
}

/** An index into a text, and the line that it is in. */
export interface Place {
  at: number;
  line: number;
}

/** A faster way through some of the rows. */
export interface Shortcut {
  /** Offers it text that ends with a line end. False if it takes none of that. */
  begin(text: string): boolean;
  /** Moves the place past the rows there that it takes, if any. */
  advance(place: Place): void;
}

/** The text of a cell that has doubled quotes or line ends between its quotes. */
export function unquoted(text: string, quote: string): string {
  return text.replaceAll(quote + quote, () => quote).replace(/\r\n?/g, "\n");
}

/**
 * Splits CSV text, given in chunks, into rows. A cell is a pair of positions in the chunk, so that
 * a number never becomes a string. The tokenizer is itself the row that `visit` receives.
 */
export class Tokenizer implements Row {
  line = 1;
  length = 0;
  filled = 0;
  span = 0;
  readonly #delimiter: number;
  readonly #quote: string;
  readonly #visit: (row: Row) => void;
  readonly #shortcut: Shortcut | undefined;
  #text = "";
  /** The start and the end of each cell. */
  #bounds = new Int32Array(64);
  /** By position, the quoted cells whose text is not simply what lies between their bounds. */
  readonly #rewritten = new Map<number, string>();
  #linesInQuotes = 0;
  /** Text that is not split yet. Joined, it is flat, and faster to index than the rope from +. */
  #waiting: string[] = [];
  /** An unfinished row is tried again only once the text has doubled, to keep the work linear. */
  #shortfall = 0;

  constructor({ delimiter, quote }: Dialect, visit: (row: Row) => void, shortcut?: Shortcut) {
    this.#shortcut = shortcut;
    this.#delimiter = delimiter.charCodeAt(0);
    this.#quote = quote || "";
    this.#visit = visit;
  }

  write(chunk: string): void {
    this.#waiting.push(chunk);
    this.#shortfall -= chunk.length;
    if (this.#shortfall <= 0) this.#split(false);
  }

  end(): void {
    this.#waiting.push("\n");
    this.#split(true);
    if (this.#waiting[0] !== "") throw this.#quoteError("is never closed");
  }

  text(column: number): string {
    const bounds = this.#bounds;
    const rewritten = this.#rewritten.size > 0 ? this.#rewritten.get(column) : undefined;
    return (rewritten ?? this.#text.slice(bounds[2 * column], bounds[2 * column + 1])).trim();
  }

  texts(): string[] {
    return Array.from({ length: this.length }, (_, j) => this.text(j));
  }

  feed(columns: readonly (ColumnReader | undefined)[]): void {
    const { line, length } = this;
    const text = this.#text;
    const bounds = this.#bounds;
    const rewritten = this.#rewritten.size > 0 ? this.#rewritten : undefined;
    for (let j = 0; j < columns.length; j++) {
      const own = j < length ? rewritten?.get(j) : "";
      if (own === undefined) columns[j]?.addText(text, bounds[2 * j], bounds[2 * j + 1], line);
      else columns[j]?.add(own, line);
    }
  }

  #split(isLast: boolean): void {
    const text = this.#waiting.join("");
    this.#text = text;
    // A row must end before this. A last CR waits, since an LF may follow it in the next chunk.
    let limit = text.length - (!isLast && text.endsWith("\r") ? 1 : 0);
    while (limit > 0 && !isLineEnd(text.charCodeAt(limit - 1))) limit--;
    let at = 0;
    const shortcut = this.#shortcut?.begin(text.slice(0, limit)) ? this.#shortcut : undefined;
    while (at < limit) {
      if (shortcut) {
        const place = { at, line: this.line };
        shortcut.advance(place);
        ({ at, line: this.line } = place);
        if (at >= limit) break;
      }
      const end = this.#readRow(text, at, limit);
      if (end === INCOMPLETE) break;
      const isEmptyLine = this.length === 1 && text.slice(at, end).trim() === "";
      if (!isEmptyLine) this.#visit(this);
      this.line += this.#linesInQuotes + 1;
      at = end + (text.charCodeAt(end) === CR && text[end + 1] === "\n" ? 2 : 1);
    }
    this.#waiting = [text.slice(at)];
    this.#shortfall = text.length - at;
    if (text.length - at > LONGEST_ROW) throw this.#tooLong();
  }

  /** Finds the cells of the row at `from` and returns where it ends. A line end precedes `limit`. */
  #readRow(text: string, from: number, limit: number): number {
    const delimiter = this.#delimiter;
    const quote = this.#quote === "" ? -1 : this.#quote.charCodeAt(0);
    if (this.#rewritten.size > 0) this.#rewritten.clear();
    this.length = this.filled = this.span = this.#linesInQuotes = 0;
    for (let at = from; ; at++) {
      let code = text.charCodeAt(at);
      while (code === SPACE || (code === TAB && delimiter !== TAB)) code = text.charCodeAt(++at);
      if (delimiter === SPACE && this.length > 0 && isLineEnd(code)) return at;
      let start = at;
      let end: number;
      if (code === quote) {
        end = this.#closeQuote(text, ++start, limit);
        if (end === INCOMPLETE) return INCOMPLETE;
        at = end + 1;
        code = text.charCodeAt(at);
        while (code !== delimiter && (code === SPACE || code === TAB)) code = text.charCodeAt(++at);
        if (code !== delimiter && !isLineEnd(code)) {
          throw this.#quoteError("does not close at the end of a cell");
        }
      } else {
        while (code !== delimiter && (code > CR || !isLineEnd(code))) code = text.charCodeAt(++at);
        end = at;
      }
      while (end > start && text.charCodeAt(end - 1) === SPACE) end--;
      this.#addCell(start, end);
      if (code !== delimiter) return at;
    }
  }

  #addCell(start: number, end: number): void {
    const at = 2 * this.length++;
    if (at === this.#bounds.length) {
      const grown = new Int32Array(2 * at);
      grown.set(this.#bounds);
      this.#bounds = grown;
    }
    this.#bounds[at] = start;
    this.#bounds[at + 1] = end;
    if (end === start) return;
    this.filled++;
    this.span = this.length;
  }

  /** The position of the quote that closes the cell whose text begins at `start`. */
  #closeQuote(text: string, start: number, limit: number): number {
    const quote = this.#quote;
    const quoteCode = quote.charCodeAt(0);
    let isPlain = true;
    for (let at = start; at < limit; at++) {
      const code = text.charCodeAt(at);
      if (code !== quoteCode) {
        if (code <= CR && isLineEnd(code)) isPlain = false;
      } else if (text.charCodeAt(at + 1) === quoteCode) {
        isPlain = false;
        at++;
      } else {
        if (!isPlain) {
          const cell = unquoted(text.slice(start, at), quote);
          this.#linesInQuotes += cell.split("\n").length - 1;
          this.#rewritten.set(this.length, cell);
        }
        return at;
      }
    }
    return INCOMPLETE;
  }

  #quoteError(fault: string): SepalError {
    return invalidFile(
      message`The quote that opens column ${this.length + 1} in line ${this.line} ${fault}. Close it, and double any quote inside the cell. ${{ option: "quote", value: false }} if quotes are ordinary characters in this file.`,
    );
  }

  #tooLong(): SepalError {
    return new SepalError(
      "limit-exceeded",
      `The row that starts in line ${this.line} is longer than the limit of ${LONGEST_ROW.toLocaleString("en-US")} characters. Look there for a quote that is never closed.`,
    );
  }
}

function isLineEnd(code: number): boolean {
  return code === LF || code === CR;
}
