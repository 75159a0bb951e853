import {
  checkLimit,
  checkTableSize,
  limits,
  Matrix,
  SepalError,
  selectColumns,
  selectRows,
} from "@sepal/linalg";
import { describe, expect, test } from "vitest";
import { matrixOf } from "./sample.js";

const matrix = matrixOf("1 2 3; 4 5 6");

describe("Matrix", () => {
  test("holds zeros by default, and its cells row after row", () => {
    expect(new Matrix(1, 2).toArray()).toEqual([[0, 0]]);
    expect([...matrix.data, matrix.get(1, 0)]).toEqual([1, 2, 3, 4, 5, 6, 4]);
  });

  test("uses a Float64Array as it is, and copies any other array", () => {
    const data = Float64Array.of(1, 2);
    expect(new Matrix(2, 1, data).data).toBe(data);
    expect(new Matrix(2, 1, Int32Array.of(1, 2)).data).toEqual(data);
  });

  test("reads null as a gap, and no rows as 0x0", () => {
    expect(Matrix.from([[1, null]]).toArray()).toEqual([[1, Number.NaN]]);
    expect(Matrix.from([])).toEqual(new Matrix(0, 0));
  });

  test("hands out copies of rows and columns", () => {
    matrix.row(1).fill(0);
    matrix.column(2).fill(0);
    expect([...matrix.row(1), ...matrix.column(2)]).toEqual([4, 5, 6, 3, 6]);
  });

  test.each<[string, () => unknown]>([
    ["whole numbers of rows and columns, not 1.5x-1", () => new Matrix(1.5, -1)],
    ["A 2x2 matrix needs 4 values, but got 3.", () => new Matrix(2, 2, [1, 2, 3])],
    ["Row index 1 has length 1, but the expected length is 2", () => Matrix.from([[1, 2], [3]])],
    ["One row is written [[1, 2, 3]].", () => Matrix.from([1, 2] as never)],
    ["row index 0, column index 1 is '2'", () => Matrix.from([[1, "2"]] as never)],
    ["Column index 3 is out of range: there are 3 columns.", () => matrix.get(0, 3)],
    ["Row index -1 is out of range", () => matrix.row(-1)],
    ["Column index 0.5 is out of range", () => matrix.column(0.5)],
  ])("refuses a mistake with: %s", (message, mistake) => {
    expect(mistake).toThrow(message);
    expect(mistake).toThrow(SepalError);
  });
});

describe("selection", () => {
  test("takes rows or columns in the order given, with repeats, or none", () => {
    expect(selectRows(matrix, [1, 0, 1])).toEqual(matrixOf("4 5 6; 1 2 3; 4 5 6"));
    expect(selectColumns(matrix, Int32Array.of(2, 0, 2))).toEqual(matrixOf("3 1 3; 6 4 6"));
    expect(selectRows(matrix, [])).toEqual(new Matrix(0, 3));
  });

  test("refuses an index out of range", () => {
    expect(() => selectRows(matrix, [2])).toThrow(/Row index 2 is out of range/);
    expect(() => selectColumns(matrix, [-1])).toThrow(/Column index -1 is out of range/);
  });
});

describe("limits", () => {
  test("allow their own size, and name the size past it", () => {
    expect(() => checkLimit("classes", limits.classes, "y")).not.toThrow();
    expect(() => checkLimit("classes", 1001, "y")).toThrow(
      expect.objectContaining({
        code: "limit-exceeded",
        message: "y has 1,001 classes, and the limit is 1,000.",
      }),
    );
  });

  test("bound a table's rows, columns and cells, and a matrix before it is allocated", () => {
    expect(() => checkTableSize(limits.rows + 1, 1, "X")).toThrow(/rows, and the limit/);
    expect(() => checkTableSize(1, limits.columns + 1, "X")).toThrow(/columns, and the limit/);
    expect(() => checkTableSize(1e6, 1e3, "X")).toThrow(/1,000,000,000 cells/);
    expect(() => new Matrix(1e9, 1e9)).toThrow(/cells, and the limit/);
  });
});
