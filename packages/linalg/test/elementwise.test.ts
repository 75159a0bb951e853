import { add, divide, Matrix, mapCells, multiply, subtract, transpose } from "@sepal/linalg";
import { describe, expect, test } from "vitest";
import { matrixOf, randomMatrix } from "./sample.js";

describe.each([
  ["add", add, (x: number, y: number): number => x + y],
  ["subtract", subtract, (x: number, y: number): number => x - y],
  ["multiply", multiply, (x: number, y: number): number => x * y],
  ["divide", divide, (x: number, y: number): number => x / y],
] as const)("%s", (verb, operation, plain) => {
  const [a, b] = [randomMatrix(7, 3), randomMatrix(7, 3, 1)];
  const expected = (other: (row: number, col: number) => number): number[][] =>
    a.toArray().map((cells, row) => cells.map((cell, col) => plain(cell, other(row, col))));

  test("pairs the cells of two matrices, and changes neither", () => {
    expect(operation(a, b).toArray()).toEqual(expected((row, col) => b.get(row, col)));
    expect([a, b]).toEqual([randomMatrix(7, 3), randomMatrix(7, 3, 1)]);
  });

  test("repeats a row, in any form, down the matrix", () => {
    for (const row of [[1, 2, 3], Int32Array.of(1, 2, 3), matrixOf("1 2 3")]) {
      expect(operation(a, row).toArray()).toEqual(expected((_, col) => col + 1));
    }
  });

  test("applies a number to every cell, of which there may be none", () => {
    expect(operation(a, 4).toArray()).toEqual(expected(() => 4));
    for (const empty of [new Matrix(0, 3), new Matrix(3, 0)]) {
      expect(operation(empty, 4)).toEqual(empty);
    }
  });

  test("refuses other shapes, and what is not numbers", () => {
    expect(() => operation(a, [1, 2])).toThrow(`Cannot ${verb} 7x3 and 1x2 cell by cell`);
    expect(() => operation(a, new Matrix(2, 3))).toThrow(/same shape, or be one row of 3/);
    expect(() => operation(a, "123" as never)).toThrow(/a row or a number, not '123'/);
  });
});

test("mapCells applies a function to each value alone", () => {
  expect(mapCells(matrixOf("-1 -2; 3 -4"), Math.hypot)).toEqual(matrixOf("1 2; 3 4"));
});

test("transpose turns rows into columns", () => {
  const matrix = randomMatrix(70, 3);
  expect(transpose(matrix).toArray()).toEqual([0, 1, 2].map((col) => [...matrix.column(col)]));
});
