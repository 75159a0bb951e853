import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { Worker } from "node:worker_threads";
import { SepalError } from "@sepal/linalg";
import {
  createPool,
  gaussianNB,
  kNeighbors,
  type Pool,
  type RunOptions,
  saveModel,
} from "@sepal/models";
import { fanOut } from "@sepal/models/contract";
import { runAsync } from "@sepal/models/internal";
import { serve } from "@sepal/models/worker";
import { afterAll, describe, expect, test } from "vitest";
import type { Json } from "../../../testing/index.js";
import { counter, keeper, obeyProcessor } from "./own-estimators.mjs";
import { blobs } from "./sample.js";

const { X, y } = blobs(600, 4, 3);
const ownWorker = (): Worker => new Worker(new URL("own-worker.mjs", import.meta.url));
const pool = createPool({ threads: 2, worker: ownWorker });
afterAll(() => pool.close());

const numbered = (count: number): object[] => Array.from({ length: count }, (_, id) => ({ id }));
const gated = (): object => ({ gate: new SharedArrayBuffer(4) });

function obey(items: object[], shared: object = {}, options: RunOptions = {}): Promise<Json[]> {
  return runAsync(fanOut(obeyProcessor, shared, items), { pool, ...options });
}

/** A pool that counts the workers it starts. */
function countingPool(threads: number): { pool: Pool; started: Worker[] } {
  const started: Worker[] = [];
  const worker = (): Worker => started[started.push(ownWorker()) - 1];
  return { pool: createPool({ threads, worker }), started };
}

describe("a job", () => {
  test("gives its results in order, with rising progress", async () => {
    const seen: number[] = [];
    const items = numbered(5_000);
    expect(await obey(items, {}, { onProgress: (done) => seen.push(done) })).toEqual(items);
    expect(seen).toEqual(seen.toSorted((a, b) => a - b));
    expect(seen.length).toBeGreaterThan(5);
  });

  test("runs on several threads at once, which share its large arrays", async () => {
    const values = new Float64Array(20_000).fill(7);
    const items = [{ waits: true }, { signals: true }].map((item) => ({ ...item, reports: true }));
    const [first, second] = await obey(items, { ...gated(), values });
    expect(first.threadId).not.toBe(second.threadId);
    expect(first).toMatchObject({ isShared: true, last: 7 });
  });

  test("keeps its results when later jobs use the same shared memory", async () => {
    const echo = async (fill: number): Promise<Float64Array> =>
      (await obey([{ echoes: true }, {}], { values: new Float64Array(16_384).fill(fill) }))[0];
    const results = [await echo(1), ...(await Promise.all([echo(2), echo(3)]))];
    expect(results.map((values) => [...new Set(values)])).toEqual([[1], [2], [3]]);
  });

  test("is opened once on each worker, and closed when it ends", async () => {
    for (const _ of [1, 2]) {
      const reports = await obey(new Array(200).fill({ reports: true }));
      expect(new Set(reports.map(({ opened }) => opened))).toEqual(new Set([1]));
    }
  });

  test("carries specs, models, odd keys and just the part of a buffer that is in view", async () => {
    const model = keeper({ value: -0 }).fit(X, y);
    const odd = JSON.parse('{ "$": "spec", "__proto__": 1 }');
    const view = new Int32Array(100).fill(3).subarray(5, 7);
    const [first, second] = await obey([
      { spec: gaussianNB(), model },
      { odd, view },
    ]);
    expect(saveModel(first.spec.fit(X, y))).toBe(saveModel(gaussianNB().fit(X, y)));
    expect(saveModel(first.model)).toBe(saveModel(model));
    expect(Object.entries(second.odd)).toEqual(Object.entries(odd));
    expect([second.view, second.view.buffer.byteLength]).toEqual([Int32Array.of(3, 3), 8]);
  });

  test("throws what one thread would, even if a later item fails sooner", async () => {
    const items = [
      { waits: true, sleeps: 30, refuses: "First." },
      { signals: true, refuses: "Second." },
    ];
    const error = await obey(items, gated()).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(SepalError);
    expect(error).toMatchObject({ code: "invalid-input", message: "First." });
    await expect(obey([{}, { breaks: "A bug." }])).rejects.toEqual(new RangeError("A bug."));
  });

  test("throws the first error even if another thread began beyond it", async () => {
    const items: object[] = numbered(40);
    items[0] = { waits: true };
    items[9] = { refuses: "First." };
    items.fill({ signals: true, refuses: "Later." }, 10);
    await expect(obey(items, gated())).rejects.toThrow("First.");
  });

  test("gives each thread items that lie together", async () => {
    const items = Array.from({ length: 40 }, () => ({ reports: true }));
    Object.assign(items[0], { waits: true });
    Object.assign(items[39], { signals: true });
    const threads = (await obey(items, gated())).map(({ threadId }) => threadId);
    expect(threads.slice(20)).toEqual(new Array(20).fill(threads[39]));
    expect(threads[0]).not.toBe(threads[39]);
  });

  test("rejects with what its progress callback throws", async () => {
    const onProgress = (): never => {
      throw new Error("No.");
    };
    await expect(obey(numbered(9), {}, { onProgress })).rejects.toThrow("No.");
  });

  test("stops when aborted, even in an item that never ends, and leaves other jobs right", async () => {
    const controller = new AbortController();
    const stuck = obey([{ waits: true }, { waits: true }], gated(), { signal: controller.signal });
    const others = [obey(numbered(500)), obey(numbered(30))];
    controller.abort("enough");
    await expect(stuck).rejects.toBe("enough");
    expect(await Promise.all(others)).toEqual([numbered(500), numbered(30)]);
  });

  test("refuses a function, which cannot cross", async () => {
    await expect(obey([{}, { act: () => 1 }])).rejects.toThrow(/function cannot go to another/);
  });
});

describe("a pool", () => {
  test("starts no worker before there is work, and no more than there are items", async () => {
    const { pool, started } = countingPool(8);
    expect(started).toHaveLength(0);
    await obey(numbered(2), {}, { pool });
    expect(started).toHaveLength(2);
    await pool.close();
  });

  test("finishes a small job without waiting for workers", async () => {
    const silent = createPool({
      worker: () => new Worker("setInterval(() => {}, 1e6)", { eval: true }),
    });
    const model = gaussianNB().fit(X, y);
    expect(await model.predictAsync(X, { pool: silent })).toEqual(model.predict(X));
    await silent.close();
  });

  test("gives an error when a worker dies, and works afterwards", async () => {
    await expect(obey([{}, { exits: 3 }])).rejects.toMatchObject({
      code: "worker-failed",
      message: expect.stringMatching(/stopped during its job: it exited with code 3/),
    });
    expect(await obey(numbered(50))).toEqual(numbered(50));
  });

  test.each([
    ["is missing", (): Worker => new Worker(new URL("absent.mjs", import.meta.url)), /Cannot find/],
    ["does not serve", (): Worker => new Worker("", { eval: true }), /exited.*call serve\(\)/],
    ["has a bad path", (): Worker => new Worker("worker.js"), /absolute path/],
  ])("gives an error when the worker's file %s, and tries again", async (_, broken, reason) => {
    let start = broken;
    const pool = createPool({ threads: 2, worker: () => start() });
    await expect(obey(numbered(2), {}, { pool })).rejects.toThrow(reason);
    await expect(pool.start()).rejects.toThrow(/could not start/);
    start = ownWorker;
    expect(await obey(numbered(2), {}, { pool })).toEqual(numbered(2));
    await pool.close();
  });

  test("rejects running and later jobs once it is closed", async () => {
    const { pool, started } = countingPool(1);
    await pool.start();
    const running = expect(obey([{ waits: true }, {}], gated(), { pool })).rejects.toThrow(
      /closed/,
    );
    await pool.close();
    await running;
    expect(started.map(({ threadId }) => threadId)).toEqual([-1]);
    await expect(obey(numbered(2), {}, { pool })).rejects.toThrow(/pool is closed/);
  });

  test("runs an estimator that its workers serve, and otherwise names the remedy", async () => {
    const model = keeper().fit(X, y);
    expect(await model.predictProbaAsync(X, { pool })).toEqual(model.predictProba(X));
    const plain = createPool({ threads: 1 });
    await expect(model.predictAsync(X, { pool: plain })).rejects.toThrow(
      /does not know the estimator 'keeper'.*serve\(\[factory\]\)/,
    );
    await expect(obey(numbered(2), {}, { pool: plain })).rejects.toThrow(/processor 'obey'/);
    await plain.close();
  });

  test("keeps the last model on its workers, where other jobs leave it intact", async () => {
    const [first, second] = [1, 2].map((classes) => {
      const large = blobs(3_000, 4, classes + 1);
      return kNeighbors({ nNeighbors: classes }).fit(large.X, large.y);
    });
    await pool.start();
    for (const models of [[first], [first], [second, first, second], [second], [first]]) {
      const answers = await Promise.all(models.map((each) => each.predictProbaAsync(X, { pool })));
      expect(answers).toEqual(models.map((each) => each.predictProba(X)));
      await obey(numbered(2), { values: new Float64Array(12_000), labels: new Int32Array(20_000) });
    }
  });

  test("lets each worker prepare a model once for many calls", async () => {
    const single = createPool({ threads: 1, worker: ownWorker });
    const model = counter().fit(
      X,
      y.map((_, row) => row),
    );
    const calls = [];
    for (const _ of [1, 2]) calls.push(await model.predictAsync(X, { pool: single }));
    expect(calls[1][0]).toBeGreaterThan(Math.max(...calls[0]));
    await single.close();
  });

  test("refuses bad options, and serve refuses the main thread", () => {
    expect(() => createPool({ threads: 0 })).toThrow(/threads must be a whole number from 1/);
    expect(() => createPool({ worker: "w.js" as never })).toThrow(/returns a new Worker/);
    expect(() => serve()).toThrow(/serve runs in a worker/);
  });

  test.each([["--input-type=module"], ["--input-type=commonjs"], ["--import=tsx"]])(
    "works under node %s -e, and lets the process end without being closed",
    async (flag) => {
      const script = `import("@sepal/models").then(async ({ createPool, gaussianNB }) => {
        const pool = createPool({ threads: 1 });
        await pool.start();
        const model = gaussianNB().fit([[0], [1]], ["a", "b"]);
        console.log((await model.predictAsync(Array(600).fill([1]), { pool })).at(-1));
      })`;
      const cwd = new URL("..", import.meta.url);
      const output = await promisify(execFile)(process.execPath, [flag, "-e", script], { cwd });
      expect(output).toEqual({ stdout: "b\n", stderr: "" });
    },
  );
});
