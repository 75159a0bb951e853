import { columnRanks, denseRanks, Matrix, sortedValues } from "@sepal/linalg";
import { expect, test } from "vitest";
import { fc } from "../../../testing/index.js";

test("ranks and order are those of a plain sort, for any doubles", () => {
  const value = fc.oneof(fc.double(), fc.integer({ min: 0, max: 5 }));
  fc.assert(
    fc.property(fc.array(value, { maxLength: 200, size: "max" }), (numbers) => {
      // Adding 0 turns -0 into 0, which it equals.
      const values = Float64Array.from(numbers, (number) => number + 0);
      const sorted = values.filter((number) => !Number.isNaN(number)).sort();
      const distinct = [...new Set(sorted)];
      expect(sortedValues(values)).toEqual(sorted);
      expect(denseRanks(values)).toEqual(Int32Array.from(values, (x) => distinct.indexOf(x) + 1));
    }),
  );
});

test("a range of columns is ranked one column at a time", () => {
  const X = new Matrix(2, 6, Float64Array.of(0, 1, 2, 3, Number.NaN, 5, 9, 0, 2, 4, 1, 4));
  expect(Array.from(columnRanks(X, 1), (ranks) => ranks.join(""))).toEqual([
    "21",
    "11",
    "12",
    "01",
    "21",
  ]);
});
