import { decodeXML } from "entities/decode";
import { Parser } from "saxen";
import { CHUNK_BYTES } from "../../source.js";

export type Attributes = Readonly<Record<string, string | undefined>>;

/** Names come without their namespace prefix, and `text` is all that follows the last tag. */
interface Visitor {
  open?(name: string, attributes: () => Attributes): void;
  close?(name: string, text: string): void;
}

/** The workbook format's own escape, for the characters that XML forbids. */
const ESCAPE = /_x([\da-fA-F]{4})_/g;

/** The parser has a decoder too, but it cuts a character such as an emoji to 16 bits. */
export function unescaped(text: string): string {
  if (!/[&\r]|_x/.test(text)) return text;
  // In XML any line end stands for an LF, and Excel writes CRLF.
  return decodeXML(text.replace(/\r\n?/g, "\n")).replace(ESCAPE, (_, unit) =>
    String.fromCharCode(Number.parseInt(unit, 16)),
  );
}

/** XML Schema has two spellings of each truth value. */
export function isTrue(text: string | undefined): boolean {
  return text === "1" || text === "true";
}

export function walkXml(xml: Uint8Array, { open, close }: Visitor): void {
  const localName = (name: string): string => name.slice(name.indexOf(":") + 1);
  let text = "";
  const parser = new Parser()
    .on("openTag", (name, attributes) => {
      text = "";
      open?.(localName(name), attributes);
    })
    .on("closeTag", (name) => close?.(localName(name), text))
    .on("text", (part) => {
      text += unescaped(part);
    })
    .on("cdata", (part) => {
      text += part;
    })
    .on("warn", (warning) => {
      throw warning;
    });
  const decoder = new TextDecoder("utf-8", { fatal: true });
  for (let at = 0; at < xml.length; at += CHUNK_BYTES) {
    parser.write(decoder.decode(xml.subarray(at, at + CHUNK_BYTES), { stream: true }));
  }
  parser.end();
}

/** The elements that have one of the names, in order. */
export function elementsOf(xml: Uint8Array, ...names: string[]): [string, Attributes][] {
  const elements: [string, Attributes][] = [];
  walkXml(xml, {
    open: (name, attributes) => void (names.includes(name) && elements.push([name, attributes()])),
  });
  return elements;
}

/** Gathers a text from its runs, without the guides to pronunciation that lie among them. */
export class RichText {
  #text = "";
  #last = "";

  close(name: string, text: string): void {
    if (name === "t") {
      this.#text += this.#last;
      this.#last = text;
    } else if (name === "rPh") this.#last = "";
  }

  take(): string {
    const text = this.#text + this.#last;
    this.#text = this.#last = "";
    return text;
  }
}
