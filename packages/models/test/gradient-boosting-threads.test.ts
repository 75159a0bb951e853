import { Worker } from "node:worker_threads";
import { Matrix, Random } from "@sepal/linalg";
import {
  createPool,
  type Estimator,
  type Executor,
  type FitOptions,
  gradientBoosting,
  gradientBoostingRegressor,
  type Label,
  type Pool,
  type Predictor,
  pipeline,
  saveModel,
  standardScaler,
} from "@sepal/models";
import { fanOut } from "@sepal/models/contract";
import { runAsync, together, toTrainingSet, trainAsJob } from "@sepal/models/internal";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { obeyProcessor } from "./own-estimators.mjs";
import { times } from "./sample.js";

// Odd, and enough for four threads. The first column is sorted, so some leaves miss some threads.
const ROWS = 50_001;
const COLS = 15;
const CODED = [1, 2];

const random = new Random(0);
const rows = times(ROWS, (row) =>
  times(COLS, (col) => {
    if (col === 0) return row;
    if (CODED.includes(col)) return random.integer(col === 1 ? 6 : 300);
    if (col < 8) return random.integer(col - 1);
    return col === 8 && random.uniform() < 0.2 ? Number.NaN : random.normal();
  }),
);
const X = Matrix.from(rows);
const numbers = rows.map(
  (row) =>
    (3 * row[0]) / ROWS + (row[1] % 2) + (row[2] % 3) + (row[8] || 2) * row[9] + random.normal(),
);
const counts = numbers.map((value) => Math.max(0, Math.round(value - 2)));
const two = numbers.map((value) => Number(value > 3));
const three = numbers.map((value) => Number(value > 2) + Number(value > 4));
const sampleWeight = times(ROWS, (row) => (row % 50 === 0 ? 0 : 0.1 + random.uniform()));

const FEW = {
  maxIter: 3,
  maxLeafNodes: 8,
  maxBins: 64,
  earlyStopping: false,
  categoricalFeatures: CODED,
};
const RISING = times(COLS, (col) => (col === 0 ? 1 : 0)) as (0 | 1)[];
const classifier = (options = {}): Estimator => gradientBoosting({ ...FEW, ...options });
const regressor = (options = {}): Estimator => gradientBoostingRegressor({ ...FEW, ...options });
const LONG = classifier({ maxIter: 100_000 });

const CASES: [string, Estimator, Label[], FitOptions?][] = [
  ["two classes", classifier(), two],
  ["three classes, weighted", classifier({ classWeight: "balanced" }), three, { sampleWeight }],
  ["early stopping", classifier({ earlyStopping: true, l2Regularization: 1 }), three],
  ["random cuts", classifier({ extraTrees: true, maxFeatures: 0.5, maxBins: 20 }), two],
  [
    "drawn rows and columns",
    classifier({ subsample: 0.6, maxFeaturesPerTree: 0.5, maxFeatures: 3 }),
    three,
  ],
  ["one column for each tree", classifier({ maxFeaturesPerTree: 1, maxDepth: 1, seed: 1 }), two],
  [
    "many leaves",
    regressor({ maxIter: 1, maxLeafNodes: 30, minSamplesLeaf: 1, maxBins: 4 }),
    numbers,
  ],
  ["squared error", regressor({ earlyStopping: true, monotonicCst: RISING }), numbers],
  ["absolute error with ties", regressor({ loss: "absoluteError", subsample: 0.8 }), counts],
  [
    "a weighted quantile",
    regressor({ loss: "quantile", quantile: 0.8, monotonicCst: RISING, earlyStopping: true }),
    numbers,
    { sampleWeight },
  ],
  ["Poisson", regressor({ loss: "poisson", earlyStopping: true }), counts, { sampleWeight }],
];

function countingPool(threads: number): { pool: Pool; started: Worker[] } {
  const started: Worker[] = [];
  const worker = (): Worker =>
    started[started.push(new Worker(new URL("own-worker.mjs", import.meta.url))) - 1];
  return { pool: createPool({ threads, worker }), started };
}

/** The same executor, which lists how many items each of its jobs has. */
function watched(pool: Executor, sizes: number[]): Executor {
  return {
    threads: pool.threads,
    memoryOwner: pool.memoryOwner,
    run(job, control) {
      sizes.push(job.items.length);
      return pool.run(job, control);
    },
  };
}

const { pool } = countingPool(4);
beforeAll(() => pool.start());
afterAll(() => pool.close());

describe("one fit of boosting on a pool", () => {
  test.each(CASES)(
    "has the same bits on any number of threads: %s",
    async (name, spec, y, options) => {
      const expected = saveModel(spec.fit(X, y, options));
      const sizes: number[] = [];
      for (const threads of [1, 2, 3, 4]) {
        const fewer = { ...watched(pool, sizes), threads };
        expect(saveModel(await spec.fitAsync(X, y, { ...options, pool: fewer }))).toBe(expected);
      }
      // A tree of one column has work for three threads only.
      expect(sizes).toEqual([1, 2, name.startsWith("one column") ? 2 : 3]);
    },
  );

  test("stays on its thread if its rows are few for its leaves, or if no memory is shared", async () => {
    const sizes: number[] = [];
    const spy = watched(pool, sizes);
    await classifier().fitAsync(rows.slice(0, 3000), two.slice(0, 3000), { pool: spy });
    await classifier({ maxIter: 1, maxLeafNodes: 200 }).fitAsync(X, two, { pool: spy });
    await classifier().fitAsync(X, two, { pool: { ...spy, memoryOwner: undefined } });
    expect(sizes).toEqual([]);
  });

  test("gets helpers inside a pipeline, and beside another fit", async () => {
    const sizes: number[] = [];
    const specs = [
      pipeline(standardScaler(), classifier({ categoricalFeatures: [] })),
      classifier(),
    ];
    const models = await Promise.all(
      specs.map((spec) => spec.fitAsync(X, two, { pool: watched(pool, sizes) })),
    );
    expect(models.map((model) => saveModel(model))).toEqual(
      specs.map((spec) => saveModel(spec.fit(X, two))),
    );
    expect(sizes).toEqual([3, 3]);
  });

  test("does not wait for workers that are busy", async () => {
    const gate = new Int32Array(new SharedArrayBuffer(4));
    const waiting = times(4, () => ({ waits: true }));
    const busy = runAsync(fanOut(obeyProcessor, { gate: gate.buffer }, waiting), { pool });
    const model = await classifier().fitAsync(X, two, { pool });
    Atomics.store(gate, 0, 1);
    Atomics.notify(gate, 0);
    await busy;
    expect(saveModel(model)).toBe(saveModel(classifier().fit(X, two)));
  });

  test("reports progress, stops at an abort, and lets its helpers go", async () => {
    const jobs: Promise<unknown[]>[] = [];
    const run: Executor["run"] = (job, control) => jobs[jobs.push(pool.run(job, control)) - 1];
    const aborter = new AbortController();
    const seen: number[] = [];
    const onProgress = (done: number): unknown => seen.push(done) === 3 && aborter.abort("enough");
    const options = { pool: { ...watched(pool, []), run }, signal: aborter.signal, onProgress };
    await expect(LONG.fitAsync(X, two, options)).rejects.toBe("enough");
    expect(seen).toEqual([1e-5, 2e-5, 3e-5]);
    expect(await jobs[0]).toHaveLength(3);
  });

  test.each([
    ["a helper dies", (_: Pool, [worker]: Worker[]) => worker.terminate()],
    ["the pool is closed", (own: Pool) => own.close()],
  ])("fails if %s", async (_, harm) => {
    const { pool: own, started } = countingPool(2);
    await own.start();
    const onProgress = (done: number): unknown => done === 3e-5 && harm(own, started);
    await expect(LONG.fitAsync(X, two, { pool: own, onProgress })).rejects.toMatchObject({
      code: "worker-failed",
    });
    await own.close();
    await expect(LONG.fitAsync(X, two, { pool: own })).rejects.toThrow("The pool is closed");
  });
});

describe("fits on workers that are fewer than the threads", () => {
  const fitAll = (specs: Estimator[], own: Pool): Promise<Predictor[]> => {
    const data = toTrainingSet(specs[0].task, X, two, {});
    const fits = specs.map((spec) => trainAsJob(spec, data));
    return runAsync(together(fits, [1, 1]), { pool: own });
  };

  test("have the other threads as helpers, and the same bits", async () => {
    const { pool: own, started } = countingPool(5);
    const specs = [classifier(), classifier({ subsample: 0.5 })];
    const outputs = (model: Predictor): Matrix => model.predictProba(rows.slice(0, 500));
    const expected = specs.map((spec) => outputs(spec.fit(X, two)));
    expect((await fitAll(specs, own)).map(outputs)).toEqual(expected);
    expect(started.length).toBeGreaterThan(2);
    await own.close();
  });

  test("fail if a helper dies, and leave the pool free", async () => {
    const { pool: own, started } = countingPool(3);
    const fitting = fitAll([LONG, LONG], own);
    await expect.poll(() => started.length, { timeout: 20_000 }).toBe(3);
    await started[2].terminate();
    await expect(fitting).rejects.toMatchObject({ code: "worker-failed" });
    expect(await fitAll([classifier(), classifier()], own)).toHaveLength(2);
    await own.close();
  });
});
