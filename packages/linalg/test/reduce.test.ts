import { argMax, argMin, Matrix, max, mean, min, sum, variance } from "@sepal/linalg";
import { expect, test } from "vitest";
import { expectClose } from "../../../testing/index.js";
import { matrixOf } from "./sample.js";

const matrix = matrixOf("1 8 3; 5 2 5");

test.each([
  ["sum", sum, 24, [6, 10, 8], [12, 12]],
  ["mean", mean, 4, [3, 5, 4], [4, 4]],
  ["variance", variance, 16 / 3, [4, 9, 1], [26 / 3, 2]],
  ["min", min, 1, [1, 2, 3], [1, 2]],
  ["max", max, 8, [5, 8, 5], [8, 5]],
  ["argMin", argMin, 0, [0, 1, 0], [0, 1]],
  ["argMax", argMax, 1, [1, 0, 1], [1, 0]],
] as const)("%s reduces all cells, each column or each row", (_, reduce, all, columns, rows) => {
  expectClose([reduce(matrix), reduce(matrix, 0), reduce(matrix, 1)], [all, columns, rows], 1e-15);
});

test("a NaN spoils its own line only, and is where the extreme is said to be", () => {
  const gappy = matrixOf("1 2; NaN 2; 3 2");
  for (const reduce of [mean, min, max]) expectClose(reduce(gappy, 0), [null, 2]);
  expect([argMin(gappy), argMax(gappy), variance(gappy)]).toEqual([2, 2, Number.NaN]);
});

test("long sums and large offsets keep their digits", () => {
  expectClose(sum(new Matrix(1e6, 1, new Float64Array(1e6).fill(0.1))), 1e5, 1e-14);
  expectClose(variance(matrixOf("1700000000001 1700000000002 1700000000004")), 14 / 9, 1e-14);
});

test("no values have a sum of 0, no mean and no extreme", () => {
  const empty = new Matrix(0, 2);
  expectClose([sum(empty), sum(empty, 0), mean(empty), max(empty, 1)], [0, [0, 0], null, []]);
  expect(() => max(empty, 0)).toThrow("There is no least or greatest of no values.");
});

test("refuses another axis", () => {
  expect(() => sum(matrix, 2 as never)).toThrow(/0 for each column or 1 for each row, not 2/);
});
