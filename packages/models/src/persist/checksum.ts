import { checkLimit } from "@sepal/linalg";
import crc32 from "crc-32";

const NOT_BASE64 = /[^\w+/=]/;

/**
 * CRC-32 of a JSON value written with no spaces and with sorted keys, so that a formatter or a
 * database may rewrite the text. It is also the first walk over a file, so it bounds the nesting.
 */
export function checksumOf(root: unknown): string {
  const encoder = new TextEncoder();
  let crc = 0;
  const add = (text: string): void => {
    // Encoding first is quicker for long texts only.
    crc = text.length > 1000 ? crc32.buf(encoder.encode(text), crc) : crc32.str(text, crc);
  };
  const visit = (value: unknown, depth: number): void => {
    // Base64 is most of a file and needs no escapes, which this finds quicker than `stringify`.
    if (typeof value === "string" && !NOT_BASE64.test(value)) {
      add(`"${value}"`);
      return;
    }
    if (typeof value !== "object" || value === null) {
      add(JSON.stringify(value));
      return;
    }
    checkLimit("nesting", depth, "The saved model");
    const isArray = Array.isArray(value);
    add(isArray ? "[" : "{");
    (isArray ? [...value.keys()] : Object.keys(value).sort()).forEach((key, index) => {
      if (index > 0) add(",");
      if (!isArray) add(`${JSON.stringify(key)}:`);
      visit(Reflect.get(value, key), depth + 1);
    });
    add(isArray ? "]" : "}");
  };
  visit(root, 1);
  return (crc >>> 0).toString(16).padStart(8, "0");
}
