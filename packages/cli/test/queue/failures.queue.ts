import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { test } from "vitest";
import { Cluster, obey, SHORT } from "./cluster.js";

const SCORES = await obey({});

test("a job that kills every worker ends in an error", async (context) => {
  const cluster = await Cluster.start(context);
  const workers = await Promise.all([1, 2, 3, 4].map(() => cluster.spawn("worker")));
  const pool = await cluster.connect();
  context.expect(await cluster.fitOnce(pool, { does: "kill its process" })).toMatchObject({
    code: "worker-failed",
    message: context.expect.stringMatching(/begun 3 times, and each time its worker died/),
  });
  context.expect(workers.filter(({ signalCode }) => signalCode === "SIGKILL")).toHaveLength(3);
  context.expect(await obey({}, { pool })).toEqual(SCORES);
});

test("a killed client's fits are stopped, and all that it left expires", async (context) => {
  const { expect } = context;
  const cluster = await Cluster.start(context);
  await cluster.serve();
  const client = await cluster.spawn("client", { timeout: 1.5, fit: cluster.held });
  await expect.poll(() => cluster.fitsBegun()).toHaveLength(1);
  client.kill("SIGKILL");
  expect(await cluster.tables()).not.toEqual([]);
  await expect.poll(() => cluster.keysThatNeverExpire()).toEqual([]);
  await expect.poll(() => cluster.leftovers()).toEqual([]);
  expect(cluster.fitsBegun()).toHaveLength(1);
  expect(await obey({}, { pool: await cluster.connect() })).toEqual(SCORES);
});

test("a killed worker's jobs are done by another", async (context) => {
  const { expect } = context;
  const cluster = await Cluster.start(context);
  const doomed = await cluster.spawn("worker");
  const running = obey(cluster.held, { pool: await cluster.connect() });
  await expect.poll(() => cluster.fitsBegun()).toEqual([doomed.pid]);
  await cluster.serve(SHORT);
  doomed.kill("SIGKILL");
  await once(doomed, "exit");
  cluster.openGate();
  expect(await running).toEqual(SCORES);
  expect(cluster.fitsBegun()).toEqual([doomed.pid, ...Array(5).fill(process.pid)]);
});

test("a fit that outlasts its lock, and never pauses, is begun once", async (context) => {
  const cluster = await Cluster.start(context);
  await Promise.all([cluster.serve(SHORT), cluster.serve(SHORT)]);
  const running = cluster.fitOnce(await cluster.connect(), cluster.held);
  await context.expect.poll(() => cluster.fitsBegun()).toHaveLength(1);
  // The fit's length is what is tested.
  await setTimeout(2.5 * SHORT.timeout * 1000);
  cluster.openGate();
  context.expect(await running).toMatchObject([{ model: { classes: [0, 1] } }]);
  context.expect(cluster.fitsBegun()).toHaveLength(1);
});

test("with no worker, a client is told at the start and in mid-run", async (context) => {
  const { expect } = context;
  const cluster = await Cluster.start(context);
  const told = `No worker is serving the queue at ${cluster.address}. Start one on each machine: sepal worker --queue ${cluster.address}`;
  await expect(cluster.connect(SHORT)).rejects.toThrow(told);
  const worker = await cluster.spawn("worker");
  const running = obey(cluster.held, { pool: await cluster.connect(SHORT) });
  await expect.poll(() => cluster.fitsBegun()).toHaveLength(1);
  // As a machine that loses its power, it leaves its connections open.
  worker.kill("SIGSTOP");
  expect(await running).toMatchObject({ code: "worker-failed", message: told });
  expect(await cluster.keysThatNeverExpire()).toEqual([]);
});

test("a lost server fails the run, and client and worker go on when it is back", async (context) => {
  const { expect } = context;
  const cluster = await Cluster.start(context);
  await cluster.serve(SHORT);
  const pool = await cluster.connect(SHORT);
  const running = obey(cluster.held, { pool });
  await expect.poll(() => cluster.fitsBegun()).toHaveLength(1);
  await cluster.server.stop();
  expect(String(await running)).toMatch(/Cannot reach the queue at .*ECONNREFUSED/);
  await expect(cluster.connect()).rejects.toThrow(/Cannot use the queue at .*ECONNREFUSED/);
  await expect(cluster.serve()).rejects.toThrow(/Cannot use the queue at .*ECONNREFUSED/);
  await expect.poll(() => cluster.notices.join()).toMatch(/goes on trying/);

  await cluster.startServer();
  await expect.poll(() => cluster.notices.join()).toMatch(/answers again/);
  expect(await obey({}, { pool })).toEqual(SCORES);
});

test("a server that stops answering holds up no call", async (context) => {
  const { expect } = context;
  const cluster = await Cluster.start(context);
  const worker = await cluster.serve(SHORT);
  const [pool, idle] = [await cluster.connect(SHORT), await cluster.connect(SHORT)];
  const running = obey(cluster.held, { pool });
  await expect.poll(() => cluster.fitsBegun()).toHaveLength(1);
  cluster.server.process.kill("SIGSTOP");
  const late = cluster.connect(SHORT).catch((error) => error);
  await Promise.all([idle.close(), worker.close()]);
  for (const error of [await running, await late])
    expect(String(error)).toMatch(/did not answer in 2 s/);
});

test("a run goes on over broken connections, and fails if the server forgets it or is full", async (context) => {
  const { expect } = context;
  const cluster = await Cluster.start(context);
  await cluster.serve();
  const pool = await cluster.connect();
  const begin = async (): Promise<[Promise<unknown>]> => {
    const before = cluster.fitsBegun().length;
    const running = obey(cluster.held, { pool });
    await expect.poll(() => cluster.fitsBegun().length).toBeGreaterThan(before);
    return [running];
  };
  const [forgotten] = await begin();
  await cluster.redis.flushdb();
  expect(String(await forgotten)).toMatch(/no longer has this run/);

  const [crowded] = await begin();
  await cluster.redis.config("SET", "maxmemory", "1");
  expect(String(await crowded)).toMatch(/The queue at .* failed: OOM/);
  await cluster.redis.config("SET", "maxmemory", "0");
  await cluster.redis.unlink(await cluster.redis.keys("sepal:run:*"));

  const [interrupted] = await begin();
  for (const type of ["normal", "pubsub"]) await cluster.redis.call("client", "kill", "type", type);
  cluster.openGate();
  expect(await interrupted).toEqual(SCORES);
});

test("an abort clears the queue and stops its fits, and spares other runs", async (context) => {
  const { expect } = context;
  const cluster = await Cluster.start(context);
  await cluster.serve(SHORT);
  const pool = await cluster.connect();
  const controller = new AbortController();
  const running = obey(cluster.held, { pool, signal: controller.signal });
  await expect.poll(() => cluster.fitsBegun()).toHaveLength(1);
  const other = obey({}, { pool });
  controller.abort("enough");
  expect(await running).toBe("enough");
  expect(await other).toEqual(SCORES);
  expect(cluster.fitsBegun()).toHaveLength(1);
  await pool.close();
  await expect.poll(() => cluster.leftovers()).toEqual([]);
});

test("a worker that is closed hands its job back at no cost of a try", async (context) => {
  const { expect } = context;
  const cluster = await Cluster.start(context);
  // Its locks would outlast the test.
  const patient = { timeout: 300 };
  let worker = await cluster.serve(patient);
  const running = cluster.fitOnce(await cluster.connect({ timeout: 60 }), cluster.held);
  for (let begun = 1; begun <= 3; begun++) {
    await expect.poll(() => cluster.fitsBegun()).toHaveLength(begun);
    await worker.close();
    worker = await cluster.serve(patient);
  }
  cluster.openGate();
  expect(await running).toMatchObject([{ model: { classes: [0, 1] } }]);
  expect(cluster.notices).toEqual([]);
});

test("a job that ends its thread is tried three times, and the worker goes on", async (context) => {
  const { expect } = context;
  const cluster = await Cluster.start(context);
  await cluster.serve();
  const pool = await cluster.connect();
  const error = await cluster.fitOnce(pool, { does: "end its thread", log: cluster.held.log });
  expect(String(error)).toMatch(/A worker stopped during its job: it exited with code 3/);
  expect(cluster.fitsBegun()).toHaveLength(3);
  expect(await obey({}, { pool })).toEqual(SCORES);
});

test("a client that is never closed lets its process end", async (context) => {
  const cluster = await Cluster.start(context);
  await cluster.serve();
  context.expect(await once(await cluster.spawn("client", {}), "exit")).toEqual([0, null]);
});
