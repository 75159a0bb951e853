import { Matrix } from "@sepal/linalg";
import { createPool, loadModel, saveModel } from "@sepal/models";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { expectClose } from "../../../testing/index.js";
import { classifiers, transformers } from "./estimators.js";
import { accuracyOf, blobs } from "./sample.js";

const { X, y } = blobs(150, 4, 3);
const query = blobs(90, 4, 3, 1);
const records = (rows: number[][]): object[] => rows.map(([a, b, c, d]) => ({ a, b, c, d }));
const withCell = (value: number): number[][] => X.with(7, X[7].with(2, value));
const sum = (values: ArrayLike<number>): number => Array.from(values).reduce((a, b) => a + b, 0);

const pool = createPool({ threads: 2 });
// Until its workers are ready, a pool runs small jobs on this thread.
beforeAll(() => pool.start());
afterAll(() => pool.close());

describe.each(Object.entries(classifiers))("classifier %s", (_, spec) => {
  const model = spec.fit(X, y);
  const probabilities = model.predictProba(query.X);
  const accepts = spec.definition.accepts ?? {};
  const inner = Object.values(spec.options).some((option) => Object(option).definition);
  const namesLabel = "positive" in spec.options;

  test.skipIf(spec.kind === "baseline")("learns classes that lie apart", () => {
    expect(accuracyOf(model.predict(query.X), query.y)).toBeGreaterThan(0.85);
  });

  test("gives each row probabilities that sum to 1", () => {
    expect([probabilities.rows, probabilities.cols]).toEqual([90, 3]);
    expect(probabilities.data.every((p) => p >= 0 && p <= 1)).toBe(true);
    expectClose(probabilities.toArray().map(sum), new Array(90).fill(1), 1e-12);
  });

  test("is frozen, and so is its model", () => {
    expect([spec, spec.options, model, model.classes].every(Object.isFrozen)).toBe(true);
  });

  test("gives the same model each time, from any form of input, and with fitAsync", async () => {
    const fits = [
      spec.fit(Matrix.from(X), Int32Array.from(y)),
      spec.fit(records(X), y),
      await spec.fitAsync(X, y),
    ];
    for (const fit of fits) expect(fit.predictProba(query.X)).toEqual(probabilities);
  });

  test("predicts a row alone as it does among others, and no rows as none", async () => {
    expect(query.X.map((row) => model.predictProba([row]).toArray()[0])).toEqual(
      probabilities.toArray(),
    );
    expect(await model.predictProbaAsync(query.X)).toEqual(probabilities);
    expect(model.predict([])).toEqual([]);
  });

  test.skipIf(namesLabel)("returns labels of the given type, with classes sorted", () => {
    const names = ["__proto__", "b", "constructor"];
    const named = spec.fit(
      X,
      y.map((code) => names[code]),
    );
    expect(named.classes).toEqual(names);
    expect(named.predict(query.X)).toEqual(model.predict(query.X).map((code) => names[code]));
    const binary = spec.fit(
      X,
      y.map((code) => code === 0),
    );
    expect(binary.classes).toEqual([false, true]);
    expect(binary.predictProba(query.X).cols).toBe(2);
  });

  test("matches columns by name, ignoring extra ones and refusing missing ones", () => {
    const named = spec.fit(records(X), y);
    const shuffled = query.X.map(([a, b, c, d]) => ({ note: {}, d, " B": b, c, a }));
    expect(named.predictProba(shuffled)).toEqual(probabilities);
    expect(() => named.predict([{ a: 1, b: 2, c: 3 }])).toThrow(/no column 'd'/);
    expect(() => model.predict([[1, 2, 3]])).toThrow(/4 columns, but X has 3/);
  });

  test("gives the same model and predictions on a pool", async () => {
    expect(saveModel(await spec.fitAsync(X, y, { pool }))).toBe(saveModel(model));
    const many = blobs(600, 4, 3, 3).X;
    expect(await model.predictProbaAsync(many, { pool })).toEqual(model.predictProba(many));
  });

  test("is the same after saving and loading", () => {
    const text = saveModel(spec.fit(records(X), y));
    const loaded = loadModel(text);
    expect(loaded.predictProba(records(query.X))).toEqual(probabilities);
    expect(loaded.predict(query.X)).toEqual(model.predict(query.X));
    expect(saveModel(loaded)).toBe(text);
  });

  test("neither changes its input nor depends on it afterwards", () => {
    const matrix = Matrix.from(X);
    const fit = spec.fit(matrix, y);
    fit.predict(matrix);
    expect(matrix.toArray()).toEqual(X);
    matrix.data.fill(0);
    expect(fit.predictProba(query.X)).toEqual(probabilities);
  });

  test("copes with constant columns, and with rows far from all that it saw", () => {
    const constant = spec.fit(
      X.map(() => [5, 0]),
      y,
    );
    const far = model.predictProba([[1e9, -1e9, 1e9, 0]]);
    expectClose([sum(constant.predictProba([[5, 1]]).data), sum(far.data)], [1, 1], 1e-12);
  });

  test("refuses infinity and unequal lengths", () => {
    expect(() => spec.fit(withCell(1 / 0), y)).toThrow(/infinity at row index 7, column index 2/);
    expect(() => spec.fit(X, y.slice(1))).toThrow(/150 rows, but y has 149/);
  });

  test.skipIf(inner)("uses a gap or says where it is", () => {
    const fit = (): Matrix => spec.fit(withCell(Number.NaN), y).predictProba(withCell(Number.NaN));
    if (accepts.gaps) expect(fit().data.every(Number.isFinite)).toBe(true);
    else expect(fit).toThrow(/missing values.*row index 7, column index 2/);
  });

  test.skipIf(inner)("follows sample weights or refuses them", () => {
    const noisy = blobs(150, 4, 3, 2, 4);
    const sampleWeight = noisy.y.map((label) => (label === 0 ? 0 : 1));
    const fit = (): number[] => spec.fit(noisy.X, noisy.y, { sampleWeight }).predict(noisy.X);
    if (accepts.weights) expect(fit()).not.toContain(0);
    else expect(fit).toThrow(/cannot use sample weights/);
  });

  test("reports rising progress, and stops when aborted", async () => {
    const seen: number[] = [];
    await spec.fitAsync(X, y, { onProgress: (fraction) => seen.push(fraction) });
    expect(seen).toEqual(seen.toSorted((a, b) => a - b));
    expect(seen.at(-1)).toBe(1);
    await expect(spec.fitAsync(X, y, { signal: AbortSignal.abort() })).rejects.toMatchObject({
      name: "AbortError",
    });
  });

  test.skipIf(!spec.definition.explain || namesLabel)(
    "explains with contributions that add up to its output",
    () => {
      for (const fit of [
        model,
        spec.fit(
          X,
          y.map((code) => code === 0),
        ),
      ]) {
        const { scale, base, contributions } = fit.explain(query.X);
        const rebuilt = query.X.map((_, row) => {
          const outputs = contributions.map((matrix, code) => base[code] + sum(matrix.row(row)));
          if (scale === "probability") return outputs;
          if (scale === "log-odds") return outputs.map((output) => 1 / (1 + Math.exp(-output)));
          return outputs.map((output) => 1 / sum(outputs.map((other) => Math.exp(other - output))));
        });
        expectClose(rebuilt, fit.predictProba(query.X));
      }
    },
  );
});

describe.each(Object.entries(transformers))("transformer %s", (_, spec) => {
  const fitted = spec.fit(X, y);
  const rows = query.X.concat(X);
  const output = fitted.transform(rows);

  test("is frozen, and so is its fit", () => {
    expect([spec, spec.options, fitted].every(Object.isFrozen)).toBe(true);
  });

  test("transforms a row alone as it does among others", () => {
    expect(rows.map((row) => fitted.transform([row]).toArray()[0])).toEqual(output.toArray());
    expect(fitted.transform([]).rows).toBe(0);
  });

  test("gives the same numbers for records in any column order, under distinct names", () => {
    const named = spec.fit(records(X), y);
    const shuffled = rows.map(([a, b, c, d]) => ({ d, b, c, a }));
    expect(named.transform(shuffled)).toEqual(output);
    const names = named.transformToFrame(shuffled).columns.map(({ name }) => name);
    expect(new Set(names).size).toBe(output.cols);
  });

  test("is the same after saving and loading", () => {
    const loaded = loadModel(saveModel(fitted));
    expect(loaded.transformToFrame(rows)).toEqual(fitted.transformToFrame(rows));
    expect(saveModel(loaded)).toBe(saveModel(fitted));
  });

  test("neither changes its input nor shares memory with it", () => {
    const matrix = Matrix.from(X);
    spec.fit(matrix, y).transform(matrix).data.fill(0);
    expect(matrix.toArray()).toEqual(X);
  });
});
