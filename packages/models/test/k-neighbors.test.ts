import { Random } from "@sepal/linalg";
import { kNeighbors, kNeighborsRegressor } from "@sepal/models";
import { describe, expect, test } from "vitest";
import { edgeCase, expectClose, fc, fixture, type Json } from "../../../testing/index.js";

const sklearn = fixture(import.meta.url, "simple-models");
const ALGORITHMS = ["auto", "brute", "kdTree", "ballTree"] as const;

describe.each(ALGORITHMS)("%s", (algorithm) => {
  test.each<Json>(sklearn.neighbors)("finds scikit-learn's neighbours for $options", (expected) => {
    const model = kNeighbors({ ...expected.options, algorithm }).fit(sklearn.X, sklearn.y);
    const { indices, distances } = model.neighbors(sklearn.query);
    expect(indices).toEqual(expected.indices);
    expectClose(distances, expected.distances);
    expectClose(model.predictProba(sklearn.query), expected.proba);
  });

  test.each<Json>(sklearn.neighbors)("predicts scikit-learn's values for $options", (expected) => {
    const model = kNeighborsRegressor({ ...expected.options, algorithm }).fit(
      sklearn.X,
      sklearn.values,
    );
    expectClose(model.predict([...sklearn.query, sklearn.X[0]]), expected.values);
    expect(model.neighbors(sklearn.query).indices).toEqual(expected.indices);
  });
});

/** Columns of the kinds that defeat a shortlist or a bound. */
const CELLS: Record<string, (random: Random, col: number) => number> = {
  normal: (random) => random.normal(),
  ties: (random) => random.integer(3),
  offset: (random) => 1.7e12 + random.integer(1000),
  scales: (random, col) => random.normal() * 1000 ** (col % 4),
  outliers: (random) => random.normal() * (random.uniform() < 0.01 ? 1e12 : 1),
  skewed: (random) => Math.exp(8 * random.normal()),
  tiny: (random) => random.normal() * 1e-120,
  underflowing: (random) => random.normal() * 1e-162,
  overflowing: (random) => random.uniform(-1, 1) * (random.integer(2) ? 1e154 : 1e306),
  constant: () => 5,
};

test("every algorithm gives the rows of a full sort by distance and then by index", () => {
  const shape = fc.record({
    seed: fc.nat(),
    rows: fc.constantFrom(40, 300, 4500),
    cols: fc.constantFrom(1, 2, 7, 20),
    cells: fc.constantFrom(...Object.keys(CELLS)),
    nNeighbors: fc.constantFrom(1, 5, 40),
    metric: fc.constantFrom("euclidean" as const, "manhattan" as const),
  });
  fc.assert(
    fc.property(shape, ({ seed, rows, cols, cells, ...options }) => {
      const random = new Random(seed);
      const draw = (): number[] =>
        Array.from({ length: cols }, (_, col) => CELLS[cells](random, col));
      const X = Array.from({ length: rows }, draw);
      const query = [...Array.from({ length: 5 }, draw), X[3], draw().map((value) => value * 50)];
      const term = (difference: number): number =>
        options.metric === "manhattan" ? Math.abs(difference) : difference * difference;
      const expected = query.map((point) => {
        const distances = X.map((row) =>
          row.reduce((sum, x, col) => sum + term(x - point[col]), 0),
        );
        return [...X.keys()]
          .sort((a, b) => distances[a] - distances[b] || a - b)
          .slice(0, options.nNeighbors);
      });
      for (const algorithm of ALGORITHMS) {
        const model = kNeighbors({ ...options, algorithm }).fit(
          X,
          X.map((_, row) => row % 2),
        );
        expect(model.neighbors(query).indices).toEqual(expected);
      }
    }),
    { numRuns: 150 },
  );
});

edgeCase("knn-k-above-rows", ({ input }) => {
  expect(() => kNeighbors({ nNeighbors: 4 }).fit(input.X, input.y)).toThrow(
    /nNeighbors is 4.*3 training rows/,
  );
});

for (const id of ["knn-distance-zero", "knn-vote-tie-numeric-order", "knn-large-offset"]) {
  edgeCase(id, ({ params, input, expect: expected }) => {
    for (const algorithm of ALGORITHMS) {
      const options = { nNeighbors: params.n_neighbors, weights: params.weights, algorithm };
      const model = kNeighbors(options).fit(input.X, input.y);
      expect(model.predict(input.query)).toEqual(expected.predict);
      if (expected.proba) expectClose(model.predictProba(input.query), expected.proba);
    }
  });
}

test("a large model answers many batches, in turn with another model", () => {
  const random = new Random(2);
  const rows = Array.from({ length: 2100 }, () =>
    Array.from({ length: 260 }, () => random.uniform()),
  );
  const labels = rows.map((_, row) => row % 7);
  const large = kNeighbors({ nNeighbors: 1 }).fit(rows, labels);
  const small = kNeighbors().fit(sklearn.X, sklearn.y);
  const expected = small.predict(sklearn.query);
  for (const end of [600, 1]) {
    expect(large.predict(rows.slice(0, end))).toEqual(labels.slice(0, end));
    expect(small.predict(sklearn.query)).toEqual(expected);
  }
});

test("neighbors gives more rows than the model votes with, copies included, up to all", () => {
  const rows = Array.from({ length: 300 }, (_, row) => [row % 2]);
  const model = kNeighbors({ nNeighbors: 1 }).fit(rows, rows.flat());
  expect(model.neighbors([[1]]).indices).toEqual([[1]]);
  expect(model.neighbors([[1]], 3).indices).toEqual([[1, 3, 5]]);
  expect(() => model.neighbors([[1]], 301)).toThrow(/from 1 to the 300 training rows, not 301/);
});
