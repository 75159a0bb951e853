import {
  add,
  choleskySolve,
  choleskySolveSteps,
  choleskySteps,
  Matrix,
  matmul,
  multiply,
  selectRows,
  solve,
  symmetricEigen,
  transpose,
} from "@sepal/linalg";
import { describe, expect, test } from "vitest";
import { expectClose, fc } from "../../../testing/index.js";
import { diagonalMatrix, matrixOf, randomMatrix } from "./sample.js";

const size = fc.integer({ min: 0, max: 20 });

describe("solve", () => {
  test("takes one right side, and swaps rows to avoid a pivot of 0", () => {
    expectClose(solve(matrixOf("0 2; 4 1"), [6, 11]), [2, 3]);
  });

  test("undoes a product, and leaves its arguments as they were", () => {
    fc.assert(
      fc.property(size, size, fc.nat(), (rows, sides, seed) => {
        const [a, x] = [randomMatrix(rows, rows, seed), randomMatrix(rows, sides)];
        const b = matmul(a, x);
        expectClose(solve(a, b), x);
        expect([a, b]).toEqual([randomMatrix(rows, rows, seed), matmul(a, x)]);
      }),
    );
  });

  test("does not mistake small units, in a row or a column, for singularity", () => {
    expectClose(solve(matrixOf("1e-30 2e-30; 3 1"), [5e-30, 5]), [1, 2]);
    expectClose(solve(matrixOf("1e-30 2; 3e-30 1"), [5, 5]), [1e30, 2]);
  });

  test.each(["1 2 3; 4 5 6; 7 8 9", "1 0 1; 2 0 1; 3 0 5", "0 0 0; 1 2 3; 4 5 7"])(
    "refuses the singular matrix %s",
    (text) => {
      expect(() => solve(matrixOf(text), [1, 2, 3])).toThrow(/singular: column index [12]/);
    },
  );

  test("refuses shapes that do not fit, and values that are not finite", () => {
    expect(() => solve(new Matrix(2, 3), [1, 2])).toThrow("solve needs a square matrix, not 2x3.");
    expect(() => solve(matrixOf("1"), [1, 2])).toThrow(/1 rows for a 1x1 matrix, not 2/);
    expect(() => solve(matrixOf("1 2; NaN 1"), [1, 2])).toThrow(/index 1, column index 0 is NaN/);
    expect(() => solve(matrixOf("1"), [1 / 0])).toThrow(/right side of solve needs finite/);
  });
});

describe("symmetricEigen", () => {
  function expectDecomposes(matrix: Matrix): void {
    const { values, vectors } = symmetricEigen(matrix);
    const identity = diagonalMatrix(values.map(() => 1));
    expect(values).toEqual(values.toSorted((a, b) => b - a));
    expectClose(matmul(vectors, transpose(vectors)), identity, 1e-13);
    expectClose(matmul(multiply(transpose(vectors), values), vectors), matrix, 1e-12);
  }

  test("gives falling values and orthonormal vectors that rebuild the matrix", () => {
    fc.assert(
      fc.property(size, size, fc.nat(), (rows, rank, seed) => {
        const [square, factor] = [randomMatrix(rows, rows, seed), randomMatrix(rows, rank, seed)];
        expectDecomposes(add(square, transpose(square)));
        expectDecomposes(matmul(factor, transpose(factor)));
      }),
    );
  });

  test.each([
    ["zeros", new Matrix(3, 3)],
    ["equal cells", add(new Matrix(60, 60), 1)],
    ["a diagonal with repeats", diagonalMatrix([2, -1, 2, 0])],
    ["a diagonal of zeros", matrixOf("0 1 0 0; 1 0 0 0; 0 0 0 1; 0 0 1 0")],
  ])("copes with %s", (_, matrix) => expectDecomposes(matrix));

  test.each([1, 1e-250, 1e250])("uses the lower triangle only, at a scale of %d", (scale) => {
    const { values } = symmetricEigen(multiply(matrixOf("2 99; 1 2"), scale));
    expectClose([values[0] / scale, values[1] / scale], [3, 1], 1e-15);
  });

  test("gives just the leading vectors, by a count or by a look at the values", () => {
    const matrix = randomMatrix(6, 6);
    const leading = selectRows(symmetricEigen(matrix).vectors, [0, 1]);
    expect(symmetricEigen(matrix, 2).vectors).toEqual(leading);
    expect(symmetricEigen(matrix, (values) => values.length / 3).vectors).toEqual(leading);
  });

  test("refuses other shapes, gaps and too many vectors", () => {
    expect(() => symmetricEigen(new Matrix(2, 3))).toThrow(/square matrix, not 2x3/);
    expect(() => symmetricEigen(matrixOf("NaN"))).toThrow(/needs finite numbers/);
    expect(() => symmetricEigen(matrixOf("1"), 2)).toThrow(/0 to 1 eigenvectors to give, not 2/);
  });
});

describe("Cholesky's factorisation", () => {
  function finished<Result>(steps: Generator<undefined, Result>): Result {
    let step = steps.next();
    while (!step.done) step = steps.next();
    return step.value;
  }

  test.each([
    [1, 1],
    [7, 7],
    [9, 4],
    [64, 64],
    [150, 150],
    [201, 131],
  ])("finds that %i rows have rank %i, and solves for many right sides", (size, rank) => {
    const vectors = matmul(randomMatrix(size, rank, 1), randomMatrix(rank, 2 * rank, 2));
    const a = matmul(vectors, vectors, { transposeRight: true });
    const factor = finished(choleskySteps(a, new Float64Array(size).fill(1e-7)));
    expect([factor.kept.length, factor.skipped.length]).toEqual([rank, size - rank]);
    const sides = matmul(randomMatrix(19, size, 3), a);
    expectClose(matmul(finished(choleskySolveSteps(factor, sides)), a), sides, 1e-7);
  });

  test("reads only the lower triangle, and solves in place", () => {
    const factor = finished(choleskySteps(matrixOf("4 99; 2 5"), [0, 0]));
    const sides = Float64Array.of(8, 12, 4, 2);
    choleskySolve(factor, sides);
    expectClose(sides, [1, 2, 1, 0]);
    expect(() => choleskySolve(factor, new Float64Array(3))).toThrow(/2 numbers each/);
  });
});
