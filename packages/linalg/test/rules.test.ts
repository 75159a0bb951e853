import { rules } from "@sepal/linalg/options";
import { expect, test } from "vitest";

const FIELDS = "an object with the documented fields";

interface Item {
  readonly size: number;
  readonly name?: string;
}

const item = rules.fields<Item>({ size: rules.integer(1), name: rules.optional(rules.text()) });

test("fields takes an object that lacks only optional ones", () => {
  for (const value of [{ size: 1 }, { size: 1, name: "a" }, { size: 1, name: undefined }]) {
    expect(rules.violation(item, value)).toBeUndefined();
  }
});

test.each([
  [null, [], FIELDS],
  ["size", [], FIELDS],
  [{}, ["size"], FIELDS],
  [{ size: 0 }, ["size"], "a whole number of at least 1"],
  [{ size: 1, name: null }, ["name"], "a string"],
  [{ size: 1, colour: "red" }, ["colour"], FIELDS],
  [{ size: 1, constructor: 1 }, ["constructor"], FIELDS],
  [JSON.parse('{ "size": 1, "__proto__": 1 }'), ["__proto__"], FIELDS],
])("fields refuses %j, and says where", (value, path, expected) => {
  expect(rules.violation(item, value)).toEqual({ path, expected });
});

test("each names the first faulty item and its part", () => {
  const list = rules.each(item, "some items");
  expect(rules.violation(list, [{ size: 1 }])).toBeUndefined();
  expect(rules.violation(list, [{ size: 1 }, { size: 0 }, {}])?.path).toEqual([1, "size"]);
  for (const value of [[], { size: 1 }]) {
    expect(rules.violation(list, value)).toEqual({ path: [], expected: "some items" });
  }
});

test("refined tests only what has passed the first rule", () => {
  const even = rules.refined(item, "of even size", ({ size }) => size % 2 === 0);
  expect(rules.violation(even, null)?.expected).toBe(FIELDS);
  expect(rules.violation(even, { size: 1 })?.expected).toBe("of even size");
  expect(rules.violation(even, { size: 2 })).toBeUndefined();
});
