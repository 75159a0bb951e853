// What every transformer promises.
import assert from "node:assert/strict";
import { Matrix } from "@sepal/linalg";
import { loadModel, saveModel } from "../persist/save.js";
import type { Transformer } from "../transform/transformer.js";
import { asRecords, type Check, type ConformanceOptions, sample, toChecks } from "./check.js";

const { X, y } = sample(150);
const rows = [...sample(90, 1).X, ...X];

export function transformerChecks(spec: Transformer, { estimators }: ConformanceOptions): Check[] {
  return toChecks({
    "is frozen, and so is its fit"() {
      assert.ok([spec, spec.options, spec.fit(X, y)].every(Object.isFrozen));
    },

    "transforms a row alone as it does among others"() {
      const fitted = spec.fit(X, y);
      assert.deepEqual(
        rows.map((row) => fitted.transform([row]).toArray()[0]),
        fitted.transform(rows).toArray(),
      );
      assert.equal(fitted.transform([]).rows, 0);
    },

    "gives the same numbers for records in any column order, under distinct names"() {
      const output = spec.fit(X, y).transform(rows);
      const named = spec.fit(asRecords(X), y);
      const shuffled = rows.map(([a, b, c, d]) => ({ d, b, c, a }));
      assert.deepEqual(named.transform(shuffled), output);
      assert.equal(
        new Set(named.transformToFrame(shuffled).columns.map(({ name }) => name)).size,
        output.cols,
      );
    },

    "is the same after saving and loading"() {
      const fitted = spec.fit(X, y);
      const loaded = loadModel(saveModel(fitted), { estimators });
      assert.deepEqual(loaded.transformToFrame(rows), fitted.transformToFrame(rows));
      assert.equal(saveModel(loaded), saveModel(fitted));
    },

    "neither changes its input nor shares memory with it"() {
      const matrix = Matrix.from(X);
      spec.fit(matrix, y).transform(matrix).data.fill(0);
      assert.deepEqual(matrix.toArray(), X);
    },

    "takes a continuous target as well as classes"() {
      assert.equal(
        spec
          .fit(
            X,
            X.map(([a]) => a),
          )
          .transform(rows).rows,
        rows.length,
      );
    },
  });
}
