import { Random } from "@sepal/linalg";
import { decisionTree, gradientBoosting, loadModel, saveModel } from "@sepal/models";
import { describe, expect, test } from "vitest";
import { edgeCase, expectClose, fixture, type Json } from "../../../testing/index.js";
import { accuracyOf, blobs } from "./sample.js";

const sklearn = fixture(import.meta.url, "boosting");

test.each<Json>(sklearn.cases)("follows scikit-learn for $options on $table", (expected) => {
  const X = sklearn[expected.table];
  const y = expected.binary ? sklearn.y.map((label: number) => label === 0) : sklearn.y;
  const model = gradientBoosting({ ...expected.options, maxStep: null }).fit(X, y, {
    sampleWeight: sklearn.weights,
  });
  // scikit-learn keeps gradients in float32.
  expectClose(model.predictProba(X.slice(0, 40)), expected.proba, 1e-6);
});

test("reads text as it reads codes, and takes an unseen category for a missing value", () => {
  const asText = ([code, ...rest]: number[]): unknown[] => [
    Number.isNaN(code) ? null : `c${code}`,
    ...rest,
  ];
  const coded = gradientBoosting({ maxIter: 5, categoricalFeatures: [0] }).fit(
    sklearn.withCodes,
    sklearn.y,
  );
  const X = sklearn.withCodes.map(asText);
  const model = gradientBoosting({ maxIter: 5 }).fit(X, sklearn.y);
  expect(model.featureImportances[0]).toBeGreaterThan(0);
  expect(model.predictProba(X.toReversed())).toEqual(
    coded.predictProba(sklearn.withCodes.toReversed()),
  );
  expect(model.predictProba([["new", 0, 0, 0]])).toEqual(model.predictProba([[null, 0, 0, 0]]));
  expect(model.predictProba([[" C3", 0, 0, 0]])).toEqual(model.predictProba([["c3", 0, 0, 0]]));
  const { base, contributions } = model.explain([X[0]]);
  const logits = contributions.map((matrix, code) =>
    matrix.data.reduce((a, b) => a + b, base[code]),
  );
  const [first, second] = model.predictProba([X[0]]).data;
  expectClose(logits[1] - logits[0], Math.log(second / first));
});

test("splits on any of 255 categories, and keeps no rare text", () => {
  const X = Array.from({ length: 6000 }, (_, row) => ({
    name: `person ${row}`,
    shop: `shop ${row % 250}`,
  }));
  const y = X.map((_, row) => (row % 250) % 3 === 0);
  const model = gradientBoosting({ maxIter: 20 }).fit(X, y);
  expect(model.predict(X)).toEqual(y);
  expect(saveModel(model)).not.toContain("person");
});

test("stops once the held-out loss has not fallen for nIterNoChange rounds, and keeps the best", () => {
  const { X, y } = blobs(400, 3, 2, 0, 6);
  const model = gradientBoosting({ earlyStopping: true, nIterNoChange: 4, tol: 0 }).fit(X, y);
  const losses = model.validationLosses;
  expect(model.nIter).toBeLessThan(100);
  expect(losses).toHaveLength(1 + model.nIter + 4);
  expectClose(losses[0], Math.LN2);
  expect(losses[model.nIter]).toBe(Math.min(...losses));
  const short = gradientBoosting({ earlyStopping: true, maxIter: model.nIter }).fit(X, y);
  expect(model.predictProba(X)).toEqual(short.predictProba(X));
  expect(model.featureImportances).toEqual(short.featureImportances);
  expect(gradientBoosting({ maxIter: 3 }).fit(X, y).validationLosses).toEqual([]);
});

test("random rows, columns and thresholds follow the seed, and still learn", () => {
  const { X, y } = blobs(600, 9, 3, 0, 2);
  const query = blobs(300, 9, 3, 1, 2);
  for (const options of [
    { subsample: 0.5 },
    { maxFeatures: 2 },
    { maxFeaturesPerTree: 3 },
    { extraTrees: true },
  ]) {
    const [first, second] = [0, 1].map((seed) =>
      gradientBoosting({ ...options, maxIter: 40, seed }).fit(X, y),
    );
    expect(first.predictProba(X)).not.toEqual(second.predictProba(X));
    expect(accuracyOf(first.predict(query.X), query.y)).toBeGreaterThan(0.9);
  }
});

test("a fraction of the columns rounds up", () => {
  const { X, y } = blobs(200, 2, 2, 0, 3);
  const all = gradientBoosting({ maxIter: 5 }).fit(X, y).predictProba(X);
  for (const options of [{ maxFeatures: 0.9 }, { maxFeaturesPerTree: 0.9 }])
    expect(
      gradientBoosting({ ...options, maxIter: 5 })
        .fit(X, y)
        .predictProba(X),
    ).toEqual(all);
});

test("columns with few bins split the same whether or not they share a byte", () => {
  const random = new Random(1);
  const X = Array.from({ length: 120 }, () =>
    Array.from({ length: 21 }, (_, col) =>
      col % 4 === 0 && random.normal() > 1
        ? Number.NaN
        : Math.floor(Math.abs(random.normal(0, 9))) % (1 + (col % 6)),
    ),
  );
  const y = X.map(() => random.normal() > 0);
  const sampleWeight = X.map(() => 1 + Math.abs(random.normal()));
  // 120 rows are too few for most columns to share, and 140 copies of them are enough to fill a byte.
  const [few, many] = [1, 140].map((copies) => {
    const repeat = <Item>(items: Item[]): Item[] => new Array(copies).fill(items).flat();
    return gradientBoosting({ maxIter: 3, minSamplesLeaf: 10 * copies, earlyStopping: false })
      .fit(repeat(X), repeat(y), { sampleWeight: repeat(sampleWeight) })
      .predictProba(X).data;
  });
  expectClose(many, few, 1e-7);
});

test("stays stable with many classes, where unbounded steps diverge", () => {
  const random = new Random(0);
  const centres = Array.from({ length: 40 }, () =>
    Array.from({ length: 4 }, () => random.normal(0, 3)),
  );
  const y = Array.from({ length: 2400 }, (_, row) => row % centres.length);
  const [X, query] = [0, 1].map(() =>
    y.map((label) => centres[label].map((mean) => random.normal(mean))),
  );
  const [bounded, unbounded, tree] = [
    gradientBoosting({ maxIter: 10, maxLeafNodes: 8, learningRate: 0.3 }),
    gradientBoosting({ maxIter: 10, maxLeafNodes: 8, learningRate: 0.3, maxStep: null }),
    decisionTree(),
  ].map((spec) => accuracyOf(spec.fit(X, y).predict(query), y));
  expect(bounded).toBeGreaterThan(tree);
  expect(unbounded).toBeLessThan(tree);
});

test("stays stable with a very rare class", () => {
  const random = new Random(0);
  const y = Array.from({ length: 10_000 }, (_, row) => row % 1000 === 0);
  const [X, query] = [0, 1].map(() =>
    y.map((rare) => [0, 1, 2].map(() => random.normal(rare ? 1.5 : 0))),
  );
  const [bounded, unbounded] = [{}, { maxStep: null }].map((options) =>
    accuracyOf(
      gradientBoosting({ ...options, maxIter: 20 })
        .fit(X, y)
        .predict(query),
      y,
    ),
  );
  expect(bounded).toBeGreaterThan(0.998);
  expect(unbounded).toBeLessThan(0.998);
});

test.each([1e-300, 1e-6, 1e307])("weights times %d give the same model", (factor) => {
  const [plain, scaled] = [1, factor].map((times) =>
    gradientBoosting({ maxIter: 5, categoricalFeatures: [0], earlyStopping: true })
      .fit(sklearn.withCodes, sklearn.y, {
        sampleWeight: sklearn.weights.map((weight: number) => weight * times),
      })
      .predictProba(sklearn.withCodes),
  );
  expectClose(scaled.data, plain.data, 1e-9);
});

test.each([1e9, 1e30])("one weight of %d does not stop the other rows being learnt", (heavy) => {
  const X = Array.from({ length: 200 }, (_, row) => [row]);
  const y = X.map(([x]) => x < 100);
  const sampleWeight = X.map(([x]) => (x === 0 ? heavy : 1));
  expect(gradientBoosting().fit(X, y, { sampleWeight }).predict(X)).toEqual(y);
});

test("early stopping holds out whole groups, so it sees that repeated rows teach nothing", () => {
  const random = new Random(0);
  const people = Array.from({ length: 200 }, () => [random.normal(), random.normal()]);
  const groups = Array.from({ length: 4000 }, (_, row) => row % people.length);
  const [X, y] = [groups.map((group) => people[group]), groups.map((group) => group % 2)];
  const spec = gradientBoosting({ earlyStopping: true, maxIter: 40 });
  expect(spec.fit(X, y).nIter).toBe(40);
  expect(spec.fit(X, y, { groups }).nIter).toBeLessThan(10);
});

describe("more categories than bins", () => {
  const shops = Array.from({ length: 7200 }, (_, row) => row % 900);
  const X = shops.map((shop) => ({ shop: `shop ${shop}` }));

  test.each([2, 5])("are all learnt, for %d classes", (classes) => {
    const y = shops.map((shop) => shop % classes);
    const model = loadModel(saveModel(gradientBoosting({ maxIter: 10 }).fit(X, y)));
    expect(model.predict(X)).toEqual(y);
    expect(model.warnings).toEqual([]);
  });

  test("are not merged by chance, and a warning counts those that are left out", () => {
    const random = new Random(0);
    const model = gradientBoosting({ maxIter: 2 }).fit(
      X,
      shops.map(() => random.normal() > 0),
    );
    expect(model.warnings).toEqual([expect.stringContaining("the 645 rarest count as missing")]);
  });
});

test("importances go to the columns that carry the label", () => {
  const { X } = blobs(500, 13, 1);
  const { featureImportances } = gradientBoosting({ maxIter: 10 }).fit(
    X,
    X.map((row) => row[11] > 3),
  );
  expect(featureImportances[11]).toBeGreaterThan(0.99);
  expectClose(
    featureImportances.reduce((a, b) => a + b),
    1,
  );
});

edgeCase("gb-saturated-probabilities", ({ input, expect: expected }) => {
  const options = { learningRate: 500, maxIter: 5, maxDepth: 1, minSamplesLeaf: 1 };
  const model = gradientBoosting(options).fit(input.X, input.y);
  expect(model.predict(input.query)).toEqual(expected.predict);
  expectClose(
    model
      .predictProba(input.query)
      .toArray()
      .map(([a, b]) => a + b),
    [1, 1],
  );
});
