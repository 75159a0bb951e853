import { Matrix, matmul, selectRows, transpose } from "@sepal/linalg";
import { expect, test } from "vitest";
import { edgeCase, fc } from "../../../testing/index.js";
import { matrixOf, randomMatrix } from "./sample.js";

function textbook(a: Matrix, b: Matrix): Float64Array {
  return new Float64Array(a.rows * b.cols).map((_, cell) => {
    const [row, col] = [Math.floor(cell / b.cols), cell % b.cols];
    let sum = 0;
    for (let k = 0; k < a.cols; k++) sum += a.data[row * a.cols + k] * b.data[k * b.cols + col];
    return sum;
  });
}

function expectTextbook(rows: number, depth: number, cols: number): void {
  const [a, b] = [randomMatrix(rows, depth, 1), randomMatrix(depth, cols, 2)];
  const expected = textbook(a, b);
  for (const transposeLeft of [false, true]) {
    for (const transposeRight of [false, true]) {
      const [left, right] = [transposeLeft ? transpose(a) : a, transposeRight ? transpose(b) : b];
      const product = matmul(left, right, { transposeLeft, transposeRight });
      expect([product.rows, product.cols]).toEqual([rows, cols]);
      expect(product.data.findIndex((value, cell) => value !== expected[cell])).toBe(-1);
    }
  }
}

test("multiplies rows by columns", () => {
  expect(matmul(matrixOf("1 2; 3 4"), matrixOf("5 6 7; 8 9 10"))).toEqual(
    matrixOf("21 24 27; 47 54 61"),
  );
});

test("equals the textbook's loop bit for bit, with either side transposed, empty or not", () => {
  const size = fc.integer({ min: 0, max: 21 });
  fc.assert(fc.property(size, size, size, expectTextbook));
});

test.each([
  [515, 5, 259],
  [7, 515, 261],
  [1030, 258, 1],
  [1, 1030, 2],
])("and so it does across the blocks of %ix%i by %i columns", expectTextbook);

test.each([
  [1, 1],
  [6, 19],
  [3, 530],
  [261, 9],
])("a %ix%i matrix and its own transpose give the whole product from half", (rows, cols) => {
  const a = randomMatrix(rows, cols);
  for (const sides of [{ transposeLeft: true }, { transposeRight: true }]) {
    const fromHalf = matmul(a, a, sides).data;
    const whole = matmul(a, randomMatrix(rows, cols), sides).data;
    expect(fromHalf.findIndex((value, cell) => value !== whole[cell])).toBe(-1);
  }
});

test("a row of the product does not depend on the rows that come with it", () => {
  const [a, b] = [randomMatrix(11, 300), randomMatrix(300, 6, 1)];
  const whole = matmul(a, b);
  for (let row = 0; row < a.rows; row++) {
    expect(matmul(selectRows(a, [row]), b).data).toEqual(whole.row(row));
  }
});

test("NaN and infinity reach only their own rows and columns, and no later product", () => {
  expect(matmul(matrixOf("1 2; NaN 1"), matrixOf("1 Infinity; 1 1"))).toEqual(
    matrixOf("3 Infinity; NaN NaN"),
  );
  expect(matmul(matrixOf("2"), matrixOf("3"))).toEqual(matrixOf("6"));
});

test("refuses a product past the limit before computing it", () => {
  expect(() => matmul(new Matrix(1e5, 1), new Matrix(1, 1e5))).toThrow(/10,000,000,000 cells/);
});

test("names the shapes after transposing", () => {
  expect(() => matmul(new Matrix(2, 3), new Matrix(3, 4), { transposeLeft: true })).toThrow(
    /3x2 by 3x4 \(after transposing\)/,
  );
});

edgeCase("matmul-inner-mismatch", ({ input }) => {
  expect(() => matmul(Matrix.from(input.A), Matrix.from(input.B))).toThrow(
    "Cannot multiply 1x2 by 3x2: the left needs as many columns as the right has rows.",
  );
});
