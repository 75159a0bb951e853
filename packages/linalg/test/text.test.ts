import { compareText, printable, show, showList } from "@sepal/linalg";
import { expect, test } from "vitest";
import { fc } from "../../../testing/index.js";

test("printable escapes what could steer a terminal, and keeps other text", () => {
  expect(printable("a\u001b[2J\n\u009b\u202e\u2028")).toBe(
    "a\\u001b[2J\\u000a\\u009b\\u202e\\u2028",
  );
  expect(printable("naïve 日本 🌸")).toBe("naïve 日本 🌸");
});

test.each<[unknown, string]>([
  ["1", "'1'"],
  [1, "1"],
  [undefined, "undefined"],
  ["\t", "'\\u0009'"],
  ["x".repeat(61), `'${"x".repeat(60)}…'`],
  [[1, "a", [2]], "[1, 'a', […]]"],
  [Object.create(null), "an object"],
  [new Date(0), "a date"],
  [Math.abs, "a function"],
])("show writes case %# briefly and safely", (value, shown) => {
  expect(show(value)).toBe(shown);
});

test("showList gives the first eight values, and counts the rest", () => {
  expect(showList([1, 2, 3, 4, 5, 6, 7, 8, 9, 10])).toBe("1, 2, 3, 4, 5, 6, 7, 8 and 2 more");
  expect(showList(["a", "b"], String)).toBe("a, b");
});

test("compareText orders by code point, as the bytes of UTF-8 do", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "B", "é", "\uff5e", "🌸", "🌺") });
  fc.assert(
    fc.property(text, text, (a, b) => {
      expect(Math.sign(compareText(a, b))).toBe(Buffer.compare(Buffer.from(a), Buffer.from(b)));
    }),
  );
});
