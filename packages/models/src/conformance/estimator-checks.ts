// What every classifier and regressor promises.
import assert from "node:assert/strict";
import { Matrix, SepalError } from "@sepal/linalg";
import type { Estimator } from "../contract/estimator.js";
import type { Explanation } from "../contract/explanation.js";
import { membersOf, recordOf } from "../contract/fitted.js";
import { outputsOf } from "../contract/inference.js";
import type { Predictor } from "../contract/predictor.js";
import type { Input } from "../data/input.js";
import { matchInput } from "../data/match-input.js";
import { loadModel, saveModel } from "../persist/save.js";
import {
  asRecords,
  assertClose,
  type Check,
  type ConformanceOptions,
  sample,
  sumOf,
  toChecks,
} from "./check.js";

const { X, y } = sample(150);
const query = sample(90, 1).X;

function outputs(model: Predictor, rows: Input): Matrix {
  return outputsOf(model, matchInput(rows, recordOf(model)));
}

function withCell(value: number): number[][] {
  return X.with(7, X[7].with(2, value));
}

/** From the sums of a row's contributions to its outputs. */
const LINKS: Record<Explanation["scale"], (sums: number[]) => number[]> = {
  probability: (sums) => sums,
  value: (sums) => sums,
  log: (sums) => sums.map(Math.exp),
  "log-odds": (sums) => sums.map((sum) => 1 / (1 + Math.exp(-sum))),
  logit: (sums) => sums.map((sum) => 1 / sumOf(sums.map((other) => Math.exp(other - sum)))),
};

/** A model may decline to explain, but what it does say must add up. */
function checkExplanation(model: Predictor): void {
  let explanation: Explanation;
  try {
    explanation = model.explain(query);
  } catch (error) {
    assert.ok(error instanceof SepalError && error.code === "unsupported", error as Error);
    const record = recordOf(model);
    assert.equal(model.spec.definition.explain?.(record, matchInput(query, record)), undefined);
    return;
  }
  const { scale, base, contributions } = explanation;
  const rebuilt = query.flatMap((_, row) =>
    LINKS[scale](contributions.map((matrix, output) => base[output] + sumOf(matrix.row(row)))),
  );
  assertClose(rebuilt, outputs(model, query).data);
}

export function estimatorChecks(
  spec: Estimator,
  { estimators, pool }: ConformanceOptions,
): Check[] {
  const { accepts = {} } = spec.definition;
  // What a composite accepts depends on the estimators inside it.
  const isComposite = membersOf(spec).length > 0;
  const assertSame = (model: Predictor, rows: Input = query): void =>
    assert.deepEqual(outputs(model, rows), outputs(spec.fit(X, y), query));

  return toChecks({
    "is frozen, and so is its model"() {
      assert.ok([spec, spec.options, spec.fit(X, y)].every(Object.isFrozen));
    },

    async "gives the same model each time, from any form of input, and with fitAsync"() {
      assertSame(spec.fit(Matrix.from(X), Int32Array.from(y)));
      assertSame(spec.fit(asRecords(X), y));
      assertSame(await spec.fitAsync(X, y));
    },

    async "predicts a row alone as it does among others, and no rows as none"() {
      const model = spec.fit(X, y);
      assert.deepEqual(
        query.map((row) => outputs(model, [row]).toArray()[0]),
        outputs(model, query).toArray(),
      );
      assert.deepEqual(await model.predictAsync(query), model.predict(query));
      assert.deepEqual(model.predict([]), []);
    },

    "matches columns by name, ignoring extra ones and refusing missing ones"() {
      const named = spec.fit(asRecords(X), y);
      assertSame(
        named,
        query.map(([a, b, c, d]) => ({ note: {}, d, " B": b, c, a })),
      );
      assert.throws(() => named.predict([{ a: 1, b: 2, c: 3 }]), /no column 'd'/);
      assert.throws(() => spec.fit(X, y).predict([[1, 2, 3]]), /4 columns, but X has 3/);
    },

    "gives the same model and predictions on a pool":
      pool &&
      (async (): Promise<void> => {
        const model = spec.fit(X, y);
        assert.equal(saveModel(await spec.fitAsync(X, y, { pool })), saveModel(model));
        const many = sample(600, 3).X;
        assert.deepEqual(await model.predictAsync(many, { pool }), model.predict(many));
      }),

    "is the same after saving and loading"() {
      const model = spec.fit(asRecords(X), y);
      const text = saveModel(model);
      const loaded = loadModel(text, { estimators });
      assertSame(loaded, asRecords(query));
      assert.deepEqual(loaded.predict(query), model.predict(query));
      assert.equal(saveModel(loaded), text);
    },

    "neither changes its input nor depends on it afterwards"() {
      const [matrix, targets] = [Matrix.from(X), Float64Array.from(y)];
      const model = spec.fit(matrix, targets);
      model.predict(matrix);
      assert.deepEqual([matrix.toArray(), [...targets]], [X, y]);
      for (const values of [matrix.data, targets]) values.fill(0);
      assertSame(model);
    },

    "copes with constant columns, and with rows far from all that it saw"() {
      const constant = outputs(
        spec.fit(
          X.map(() => [5, 0]),
          y,
        ),
        [[5, 1]],
      );
      const far = outputs(spec.fit(X, y), [[1e9, -1e9, 1e9, 0]]);
      assert.ok([...constant.data, ...far.data].every(Number.isFinite));
    },

    "refuses infinity and unequal lengths"() {
      assert.throws(() => spec.fit(withCell(1 / 0), y), /infinity at row index 7, column index 2/);
      assert.throws(() => spec.fit(X, y.slice(1)), /150 rows, but y has 149/);
    },

    "uses a missing value or says where it is":
      !isComposite &&
      ((): void => {
        const fit = (): Matrix => outputs(spec.fit(withCell(Number.NaN), y), withCell(Number.NaN));
        if (accepts.gaps) assert.ok(fit().data.every(Number.isFinite));
        else assert.throws(fit, /missing values.*row index 7, column index 2/);
      }),

    "refuses sample weights":
      !accepts.weights &&
      ((): void =>
        assert.throws(() => spec.fit(X, y, { sampleWeight: y }), /cannot use sample weights/)),

    async "reports rising progress, and stops when aborted"() {
      const seen: number[] = [];
      await spec.fitAsync(X, y, { onProgress: (fraction) => seen.push(fraction) });
      assert.deepEqual(
        seen,
        seen.toSorted((a, b) => a - b),
      );
      assert.equal(seen.at(-1), 1);
      await assert.rejects(spec.fitAsync(X, y, { signal: AbortSignal.abort() }), {
        name: "AbortError",
      });
    },

    "gives contributions that add up to its output, if it gives any"() {
      for (const targets of [y, y.map((cluster) => Number(cluster === 0))])
        checkExplanation(spec.fit(X, targets));
    },
  });
}
