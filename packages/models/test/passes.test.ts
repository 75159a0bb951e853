// Tables of 8,192 cells or more are checked, summed and scaled by kernels, and smaller ones by loops.
import { execFileSync } from "node:child_process";
import { Matrix, Random, selectColumns, selectRows } from "@sepal/linalg";
import {
  gaussianNB,
  imputer,
  logisticRegression,
  minMaxScaler,
  pipeline,
  saveModel,
  standardScaler,
} from "@sepal/models";
import { expect, test } from "vitest";
import { fc } from "../../../testing/index.js";
import { times } from "./sample.js";

const ROWS = 3001;

function tableOf(cols: number, seed: number, missingShare = 0): Matrix {
  const random = new Random(seed);
  const cell = (): number => (random.uniform() < missingShare ? Number.NaN : random.normal(5, 3));
  return new Matrix(ROWS, cols, times(ROWS * cols, cell));
}

const [widths, seeds] = [fc.integer({ min: 3, max: 8 }), fc.nat()];

test("a column has the same statistics, bit for bit, alone and in a large table", () => {
  fc.assert(
    fc.property(widths, seeds, fc.constantFrom(0, 0.3), (cols, seed, missingShare) => {
      const X = tableOf(cols, seed, missingShare);
      const sampleWeight = times(ROWS, (row) => (row % 4) / 3);
      const all = standardScaler().fit(X, undefined, { sampleWeight });
      const col = seed % cols;
      const alone = standardScaler().fit(selectColumns(X, [col]), undefined, { sampleWeight });
      expect([all.means[col], all.scales[col]]).toEqual([...alone.means, ...alone.scales]);
      const present = X.column(col).filter((value) => !Number.isNaN(value));
      const { dataMin, dataMax } = minMaxScaler().fit(X);
      expect([dataMin[col], dataMax[col]]).toEqual([Math.min(...present), Math.max(...present)]);
    }),
    { numRuns: 12 },
  );
});

test("so has each class", () => {
  const [X, y] = [tableOf(5, 0), times(ROWS, (row) => row % 3)];
  const last = gaussianNB()
    .fit(X, y)
    .means.map((means) => [means[4]]);
  expect(last).toEqual(gaussianNB().fit(selectColumns(X, [4]), y).means);
});

test.each([standardScaler(), minMaxScaler({ featureRange: [-1, 3] }), imputer()])(
  "$kind gives a row the same bits alone and in a large table",
  (step) => {
    for (const cols of [4, 7]) {
      const X = tableOf(cols, cols, 0.3);
      const fitted = step.fit(X);
      const rows = [0, 1, 1171, 2048, ROWS - 1];
      expect(selectRows(fitted.transform(X), rows)).toEqual(fitted.transform(selectRows(X, rows)));
    }
  },
);

test.each([0, 8191, 8192, 3 * ROWS - 1])("finds a flaw at cell %i of a large table", (cell) => {
  const place = `row index ${Math.floor(cell / 3)}, column index ${cell % 3}`;
  const X = tableOf(3, 0);
  const y = times(ROWS, (row) => row % 2);
  X.data[cell] = Number.NaN;
  expect(() => gaussianNB().fit(X, y)).toThrow(`there is one at ${place}`);
  X.data.fill(Number.NaN)[cell] = Number.NEGATIVE_INFINITY;
  expect(() => imputer().fit(X)).toThrow(`infinity at ${place}`);
});

test("values whose sum overflows are not taken for flaws", () => {
  const X = new Matrix(ROWS, 3, new Float64Array(3 * ROWS).fill(Number.MAX_VALUE));
  expect(minMaxScaler().fit(X).dataMin).toEqual(times(3, () => Number.MAX_VALUE));
});

test.each([[[0, 1, 2]], [[0, 2]], [[1, 2]], [[-1, 0, 1]], [[0, 1, 32]]])(
  "many labels in a typed array are read as in a plain one: %j",
  (classes) => {
    const y = times(9000, (row) => classes[((row * row) % 7) % classes.length]);
    const X = new Matrix(9000, 1, times(9000, Math.sin));
    const plain = saveModel(gaussianNB().fit(X, y));
    expect(saveModel(gaussianNB().fit(X, Float64Array.from(y)))).toBe(plain);
    expect(() => gaussianNB().fit(X, Float64Array.from(y).with(-1, 0.5))).toThrow("row index 8999");
  },
);

test("predict follows the probabilities even where rounding makes them equal", () => {
  const model = logisticRegression().fit([[-1], [1]], ["a", "b"]);
  const X = times(81, (row) => [(row - 40) * 1e-17]);
  expect(model.predict(X)).toEqual(model.labelsOf(model.predictProba(X)));
});

test("scaled naive Bayes answers many rows where there is no WebAssembly", () => {
  const X = tableOf(3, 0, 0.1);
  const y = times(ROWS, (row) => X.data[3 * row] > 5);
  const model = pipeline(imputer(), standardScaler(), gaussianNB()).fit(X, y);
  const script = `
    delete globalThis.WebAssembly;
    const { loadModel } = await import("@sepal/models");
    const { saved, rows } = JSON.parse(fs.readFileSync(0, "utf8"));
    console.log(JSON.stringify(loadModel(saved).predict(rows)));`;
  const output = execFileSync(
    process.execPath,
    ["--input-type=module", "--eval", `import fs from "node:fs"; ${script}`],
    { input: JSON.stringify({ saved: saveModel(model), rows: X.toArray() }), encoding: "utf8" },
  );
  expect(JSON.parse(output)).toEqual(model.predict(X));
});
