import { makeClassification, Table } from "@sepal/datasets";
import { autoClassifier, autoRegressor, crossValidate, gridSearch } from "@sepal/eval";
import {
  decisionTree,
  gaussianNB,
  gradientBoosting,
  pipeline,
  type RunOptions,
  randomForest,
  saveModel,
  standardScaler,
} from "@sepal/models";
import { test } from "vitest";
import { Cluster, obey, X, y } from "./cluster.js";

/** Numbers with missing values, categories, and a text for each row. */
const ROWS = Array.from({ length: 300 }, (_, row) => ({
  size: row % 13 === 0 ? null : Math.sin(row) * 10,
  colour: ["red", "green", "blue"][row % 3],
  remark: `a ${row % 2 ? "fine" : "poor"} thing from shelf ${row} in the ${row % 5 ? "shop" : "store"}`,
}));

/** JSON has every digit of a result, and leaves out its metrics' functions. */
function bitsOf(result: object): string {
  return JSON.stringify(result);
}

test("searches and the automatic models are the same, bit for bit", async (context) => {
  const { expect } = context;
  const cluster = await Cluster.start(context);
  await Promise.all([cluster.serve(), cluster.serve({ threads: 2 })]);
  const pool = await cluster.connect();
  expect(pool.workers.map(({ threads }) => threads).sort()).toEqual([1, 2]);
  expect(pool.warnings).toEqual([]);

  const search = gridSearch({ maxIter: [5], maxLeafNodes: [3, 7] }, gradientBoosting, { cv: 3 });
  const rows = {
    sampleWeight: y.map((_, row) => 1 + (row % 3)),
    groups: y.map((_, row) => `site ${row % 20}`),
  };
  const nested = pipeline(standardScaler(), search);
  const validate = (run: RunOptions): Promise<string> =>
    crossValidate(nested, X, y, { ...rows, cv: 3, ...run }).then(bitsOf);
  expect(await validate({ pool })).toBe(await validate({}));

  const table = Table.fromRecords(ROWS);
  const amounts = ROWS.map(({ size }, row) => (size ?? 0) + (row % 2));
  const [classifier, regressor] = [
    autoClassifier({ effort: "quick" }),
    autoRegressor({ effort: "quick" }),
  ];
  const kinds = amounts.map((amount) => amount > 0);
  expect(saveModel(await classifier.fitAsync(table, kinds, { pool }))).toBe(
    saveModel(await classifier.fitAsync(table, kinds)),
  );
  expect(saveModel(await regressor.fitAsync(table, amounts, { pool }))).toBe(
    saveModel(await regressor.fitAsync(table, amounts)),
  );
  expect(
    Number(await cluster.redis.get(`sepal:jobs-${pool.workers[0].version}:id`)),
  ).toBeGreaterThan(20);
  expect(cluster.notices).toEqual([]);

  await pool.close();
  await expect.poll(() => cluster.leftovers()).toEqual([]);
  expect(String(await obey({}, { pool }))).toMatch(/The queue is closed/);
});

test("one forest and its predictions stay on this machine's threads", async (context) => {
  const cluster = await Cluster.start(context);
  await cluster.serve();
  const pool = await cluster.connect({ threads: 2 });
  const forest = randomForest({ nEstimators: 8 });
  const model = await forest.fitAsync(X, y, { pool });
  context.expect(saveModel(model)).toBe(saveModel(forest.fit(X, y)));
  context.expect(await model.predictAsync(X, { pool })).toEqual(model.predict(X));
  context.expect(await cluster.tables()).toEqual([]);
});

test("a table is sent and fetched once, and stays until its last client leaves", async (context) => {
  const { expect } = context;
  const cluster = await Cluster.start(context);
  await cluster.serve({ threads: 2 });
  const [first, second] = [await cluster.connect(), await cluster.connect()];
  const large = makeClassification({ rows: 5000, features: 50 });
  const expected = await crossValidate(gaussianNB(), large.X, large.y).then(bitsOf);
  const validate = (pool: typeof first): Promise<unknown> =>
    crossValidate(gaussianNB(), large.X, large.y, { pool }).then(bitsOf);
  const results = [
    ...(await Promise.all([validate(first), validate(first)])),
    await validate(first),
    await validate(second),
  ];
  for (const result of results) expect(result).toEqual(expected);

  const stats = await cluster.redis.info("stats");
  for (const way of ["input", "output"]) {
    const tables =
      Number(new RegExp(`total_net_${way}_bytes:(\\d+)`).exec(stats)?.[1]) / (5000 * 50 * 8);
    expect(tables).toBeGreaterThan(1);
    expect(tables).toBeLessThan(1.7);
  }
  const held = (await cluster.tables()).sort();
  await first.close();
  expect((await cluster.tables()).sort()).toEqual(held);
  await second.close();
  expect(await cluster.tables()).toEqual([]);
});

test("a fit's error is the one that it gives here", async (context) => {
  const cluster = await Cluster.start(context);
  await cluster.serve();
  const pool = await cluster.connect();
  const attempt = (options: object): Promise<unknown> =>
    crossValidate(decisionTree(), Table.fromRecords(ROWS), y, options).catch((error) => error);
  const error = await attempt({ pool });
  context.expect(error).toMatchObject({ name: "SepalError" });
  context.expect(error).toEqual(await attempt({}));
});
