// What an estimator promises because of its task.
import assert from "node:assert/strict";
import { acceptedBy } from "../contract/fitted.js";
import type { Classifier } from "../tasks/classifier.js";
import type { Regressor } from "../tasks/regressor.js";
import {
  assertClose,
  type Check,
  type ConformanceOptions,
  sample,
  sumOf,
  toChecks,
} from "./check.js";

const { X, y } = sample(150);
const query = sample(90, 1);
const noisy = sample(150, 2, 4);

function classification(spec: Classifier, { learns = true }: ConformanceOptions): Check[] {
  return toChecks({
    "learns classes that lie apart":
      learns &&
      ((): void => {
        const right = spec
          .fit(X, y)
          .predict(query.X)
          .filter((label, row) => label === query.y[row]);
        assert.ok(
          right.length > 0.85 * query.y.length,
          `${right.length} of ${query.y.length} are right.`,
        );
      }),

    async "gives each row probabilities that sum to 1"() {
      const model = spec.fit(X, y);
      const rows = [...query.X, [1e9, -1e9, 1e9, 0]];
      const probabilities = model.predictProba(rows);
      assert.deepEqual([probabilities.rows, probabilities.cols], [rows.length, 3]);
      assert.ok(probabilities.data.every((share) => share >= 0 && share <= 1));
      assertClose(
        probabilities.toArray().map(sumOf),
        rows.map(() => 1),
        1e-12,
      );
      assert.deepEqual(await model.predictProbaAsync(rows), probabilities);
    },

    // An option that names a label would not fit the labels of this check.
    "returns labels of the given type, with classes sorted":
      !("positive" in spec.options) &&
      ((): void => {
        const names = ["__proto__", "b", "constructor"];
        const named = spec.fit(
          X,
          y.map((code) => names[code]),
        );
        assert.deepEqual(named.classes, names);
        assert.ok(Object.isFrozen(named.classes));
        assert.deepEqual(
          named.predict(query.X),
          spec
            .fit(X, y)
            .predict(query.X)
            .map((code) => names[code]),
        );
        const binary = spec.fit(
          X,
          y.map((code) => code === 0),
        );
        assert.deepEqual([binary.classes, binary.predictProba(query.X).cols], [[false, true], 2]);
      }),

    "never predicts a class whose rows weigh nothing":
      acceptedBy([spec]).weights &&
      ((): void => {
        const model = spec.fit(noisy.X, noisy.y, { sampleWeight: noisy.y.map(Math.sign) });
        assert.ok(!model.predict(noisy.X).includes(0));
      }),

    "refuses a continuous target, and points to regression"() {
      assert.throws(
        () =>
          spec.fit(
            X,
            X.map(([a]) => a),
          ),
        /regressor/,
      );
      assert.throws(
        () =>
          spec.fit(
            X,
            X.map(([a]) => Math.round(1e5 + 1e4 * a)),
          ),
        /regressor/,
      );
    },
  });
}

function regression(spec: Regressor, { learns = true }: ConformanceOptions): Check[] {
  return toChecks({
    "explains over half of the variance of an easy target":
      learns &&
      ((): void => {
        const errors = spec
          .fit(X, y)
          .predict(query.X)
          .map((value, row) => (value - query.y[row]) ** 2);
        const share = sumOf(errors) / sumOf(query.y.map((value) => (value - 1) ** 2));
        assert.ok(share < 0.5, `It leaves ${share} of the variance.`);
      }),

    "predicts a constant target"() {
      assertClose(
        spec
          .fit(
            X,
            y.map(() => 7.5),
          )
          .predict(query.X),
        query.y.map(() => 7.5),
        0.05,
      );
    },

    "takes no notice of the target of a row that weighs nothing":
      acceptedBy([spec]).weights &&
      ((): void => {
        const sampleWeight = y.map((_, row) => Number(row % 5 > 0));
        const [first, second] = [0, 1000].map((stray) =>
          spec.fit(
            X,
            y.map((value, row) => (sampleWeight[row] ? value : stray)),
            { sampleWeight },
          ),
        );
        assertClose(first.predict(query.X), second.predict(query.X), 1e-6);
      }),

    "refuses a target that is text, missing or infinite"() {
      for (const value of ["7", null, Number.NaN, 1 / 0]) {
        assert.throws(() => spec.fit(X, y.with(7, value as number)), /at row index 7/);
      }
    },
  });
}

export const TASK_CHECKS = { classification, regression };
