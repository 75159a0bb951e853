import { Random } from "@sepal/linalg";
import {
  autoPrepare,
  gradientBoosting,
  gradientBoostingRegressor,
  oneHot,
  pipeline,
} from "@sepal/models";
import { expect, test } from "vitest";
import { fc } from "../../../testing/index.js";

const STEPS = Array.from({ length: 40 }, (_, step) => step / 6 - 3);

/** No column is monotonic, so a constraint always has to be enforced. */
function wavyTable(seed: number): { X: number[][]; y: number[] } {
  const random = new Random(seed);
  const X = Array.from({ length: 300 }, (_, row) => [
    random.normal(),
    random.normal(),
    random.normal(),
    row % 4,
  ]);
  const y = X.map(([a, b, c, code]) =>
    Math.exp(Math.sin(3 * a) + b * c + code / 4 + random.normal(0, 0.3)),
  );
  for (let row = 0; row < X.length; row += 7) X[row][row % 3] = Number.NaN;
  return { X, y };
}

function expectMonotonic(values: readonly number[], direction: number): void {
  expect(values).toEqual(values.toSorted((a, b) => direction * (a - b)));
}

test("a prediction never goes against a constraint, whatever the loss and the other columns", () => {
  const direction = fc.constantFrom(-1, 0, 1);
  const options = fc.record({
    seed: fc.nat(),
    maxIter: fc.integer({ min: 1, max: 12 }),
    learningRate: fc.constantFrom(0.1, 1),
    minSamplesLeaf: fc.constantFrom(1, 10),
    subsample: fc.constantFrom(0.6, 1),
    maxFeaturesPerTree: fc.constantFrom(2, null),
    l2Regularization: fc.constantFrom(0, 2),
    extraTrees: fc.boolean(),
    categoricalFeatures: fc.constant([3]),
    monotonicCst: fc.tuple(direction, direction, direction, fc.constant(0)),
  });
  const losses = fc.constantFrom("log", "squaredError", "absoluteError", "quantile", "poisson");
  fc.assert(
    fc.property(options, losses, (given, loss) => {
      const { X, y } = wavyTable(given.seed);
      const quantile = loss === "quantile" ? 0.8 : null;
      const model =
        loss === "log"
          ? gradientBoosting(given).fit(
              X,
              y.map((value) => value > 1.5),
            )
          : gradientBoostingRegressor({ ...given, loss, quantile }).fit(X, y);
      for (const [col, wanted] of given.monotonicCst.entries()) {
        for (const row of wanted === 0 ? [] : X.slice(0, 8)) {
          const rows = STEPS.map((value) => row.with(col, value));
          const outputs =
            "predictProba" in model
              ? model
                  .predictProba(rows)
                  .toArray()
                  .map(([, second]) => second)
              : model.predict(rows);
          expectMonotonic(outputs, wanted);
        }
      }
    }),
  );
});

const { X, y } = wavyTable(0);
const houses = X.map(([size, age, , code]) => ({ floors: 1, area: `area ${code}`, size, age }));

test("a name finds its column after a preparing step", () => {
  const spec = gradientBoostingRegressor({ monotonicCst: { size: 1 }, maxIter: 20 });
  const model = pipeline(autoPrepare({ standardize: true }), spec).fit(houses, y);
  const predicted = model.predict(STEPS.map((size) => ({ ...houses[1], size })));
  expectMonotonic(predicted, 1);
  expect(predicted.at(-1)).toBeGreaterThan(predicted[0]);
});

test("refuses a constraint that it cannot keep", () => {
  const area = gradientBoostingRegressor({ monotonicCst: { area: 1 } });
  expect(() => area.fit(houses, y)).toThrow("holds categories, which have no order");
  expect(() => pipeline(oneHot(), area).fit(houses, y)).toThrow(
    "has turned 'area' into 'area=area 0'",
  );
  const misspelt = gradientBoostingRegressor({ monotonicCst: { sise: 1 } });
  expect(() => misspelt.fit(houses, y)).toThrow("'sise'");
  const short = gradientBoostingRegressor({ monotonicCst: [1] });
  expect(() => short.fit(houses, y)).toThrow("1 directions for 4 columns");
  const labels = y.map((_, row) => row % 3);
  const three = gradientBoosting({ monotonicCst: { size: 1 } });
  expect(() => three.fit(houses, labels)).toThrow("there are 3");
});
