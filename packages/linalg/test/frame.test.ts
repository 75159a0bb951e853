import {
  cellOf,
  columnFromCells,
  columnFromRecords,
  findColumns,
  isFrame,
  Matrix,
  recordKeys,
} from "@sepal/linalg";
import { describe, expect, test } from "vitest";

describe("columns", () => {
  const columnOf = (cells: readonly unknown[]) =>
    columnFromCells("c", cells.length, (row) => cells[row]);

  test.each([
    ["number", [null, 1.5, -2]],
    ["boolean", [true, null, false]],
    ["date", [new Date(5), null]],
    ["string", ["b", "", null, "__proto__", "b"]],
  ])("of kind %s give back their cells and missing values", (kind, cells) => {
    const column = columnOf(cells);
    expect(column.kind).toBe(kind);
    expect(Array.from(column.values, (value) => cellOf(column, value))).toEqual(cells);
  });

  test("hold each text once, and count undefined and NaN as missing", () => {
    const { categories, values } = columnOf(["b", undefined, "a", Number.NaN, "b"]);
    expect([categories, [...values]]).toEqual([
      ["b", "a"],
      [0, Number.NaN, 1, Number.NaN, 0],
    ]);
  });

  test("hold numbers where they have big integers, or no value at all", () => {
    expect([...columnOf([3n, 1]).values]).toEqual([3, 1]);
    expect(columnOf([null]).kind).toBe("number");
  });

  test("refuse a mix of kinds, and objects", () => {
    expect(() => columnOf([1, "2"])).toThrow(/'2' at row index 1, but the rows above it hold num/);
    expect(() => columnOf([{}])).toThrow(/Column 'c' has an object at row index 0/);
  });
});

describe("records", () => {
  test("have every key that any of them has, in the order first seen", () => {
    expect(recordKeys([{ b: 1 }, { a: 1, b: 2 }, { a: 1, c: 3 }])).toEqual(["b", "a", "c"]);
    expect(() => recordKeys([{ a: 1 }, [1]])).toThrow(/Row index 1 is \[1\], where a record/);
  });

  test("have a missing value where a key is absent, even one that objects inherit", () => {
    const { values } = columnFromRecords([{ constructor: 2 }, {}], "constructor");
    expect([...values]).toEqual([2, Number.NaN]);
  });
});

describe("findColumns", () => {
  test("prefers an exact name, and otherwise ignores case, spaces and Unicode form", () => {
    expect(findColumns(["Age", "age", " Pay "], ["age", "pay", "AGE"])).toEqual([1, 2, 0]);
    expect(findColumns(["cafe\u0301"], ["caf\u00e9"])).toEqual([0]);
  });

  test("never reads two names from one column", () => {
    expect(() => findColumns(["a"], ["a", "A"])).toThrow("There is no column 'A'.");
  });

  test("names what is absent or ambiguous", () => {
    expect(() => findColumns(["a"], ["b", "c"])).toThrow(
      "There are no columns 'b', 'c'. The columns are 'a'.",
    );
    expect(() => findColumns(["AB", "Ab"], ["ab"])).toThrow(/could be any of 'AB', 'Ab'/);
  });
});

test("a frame is anything with a row count and columns", () => {
  const candidates = [{ rowCount: 0, columns: [] }, { columns: [] }, new Matrix(1, 1), [], null];
  expect(candidates.map(isFrame)).toEqual([true, false, false, false, false]);
});
