import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { cp } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { inspect } from "node:util";
import { Worker } from "node:worker_threads";
import { gaussianNB } from "@sepal/models";
import { connectQueue, serveQueue } from "@sepal/models/queue";
import { Queue } from "bullmq";
import { test } from "vitest";
import { Cluster, DATA, obey, SHORT } from "./cluster.js";

const MODELS = join(import.meta.dirname, "../../../models");
const PASSWORD = "s3cr3t/with?odd#marks";

/** All that any log could show of a value. */
function everything(value: unknown): string {
  return inspect(value, { depth: null, showHidden: true, getters: true });
}

/** A copy of the built library that has another version, with the same dependencies. */
async function otherVersion(cluster: Cluster): Promise<{ serveQueue: typeof serveQueue }> {
  const copy = mkdtempSync(join(MODELS, "node_modules/.other-"));
  cluster.atEnd(() => rmSync(copy, { recursive: true }));
  for (const name of ["dist", "package.json"])
    await cp(join(MODELS, name), join(copy, name), {
      recursive: true,
      filter: (path) => !path.endsWith(".d.ts"),
    });
  const file = join(copy, "dist/queue/version.generated.js");
  writeFileSync(file, readFileSync(file, "utf8").replace(/".*"/, '"9.9.9"'));
  return import(join(copy, "dist/entries/queue.js"));
}

test("a worker of another version gets no job, and the client is told why", async (context) => {
  const { expect } = context;
  const cluster = await Cluster.start(context);
  const other = await (await otherVersion(cluster)).serveQueue(cluster.address, { threads: 1 });
  cluster.atEnd(other.close);
  await expect(cluster.connect(SHORT)).rejects.toThrow(
    /refuse the job: they have Sepal '9.9.9', and this is '\d/,
  );
  // Only this one knows the estimator.
  await cluster.serve();
  expect(await obey({}, { pool: await cluster.connect() })).toEqual(await obey({}));
});

test("a worker refuses what is not a job of its version, and goes on", async (context) => {
  const { expect } = context;
  const cluster = await Cluster.start(context);
  const { version } = await cluster.serve();
  const queue = new Queue(`jobs-${version}`, { connection: cluster.redis, prefix: "sepal" });
  const job = { version, run: "1", client: "2", items: "" };
  await cluster.redis.hset("sepal:run:1", { size: 4, 0: "junk" });
  const cases = [
    [{ ...job, version: "9.9.9" }, /It is from Sepal '9.9.9', and the worker has '\d/],
    [null, /It is from Sepal undefined/],
    [{ ...job, run: "../workers" }, /job.run must be an id/],
    [job, /refused a job. Unable to deserialize/],
  ] as const;
  for (const [at, [data, reason]] of cases.entries()) {
    await queue.add("batch", data);
    await expect.poll(() => cluster.notices[at]).toMatch(reason);
  }
  await cluster.redis.del("sepal:run:1");
  await expect.poll(() => cluster.keysThatNeverExpire()).toEqual([]);
  expect(await obey({}, { pool: await cluster.connect() })).toEqual(await obey({}));
});

test("a worker checks a job's table, rows and estimators", async (context) => {
  const cluster = await Cluster.start(context);
  await cluster.serve({ threads: 2 });
  const pool = await cluster.connect();
  const { features } = DATA;
  const item = { fold: 0, train: Int32Array.of(0, 1, 2, 3), test: Int32Array.of(4), specs: [0] };
  const withCell = (value: number): object => ({
    features: { ...features, data: features.data.with(7, value) },
  });
  const cases: [data: object, item: object, specs: unknown[] | null, reason: RegExp][] = [
    [{}, { train: Int32Array.of(300) }, null, /item.train must be .* below 300/],
    [{}, { specs: [1] }, null, /item.specs must be/],
    [{}, {}, ["gaussianNB"], /shared.specs must be .* an estimator/],
    [{ labels: new Int32Array(300).fill(2) }, {}, null, /data.labels must be 300 indices below 2/],
    [{ weights: new Float64Array(300).fill(-1) }, {}, null, /data.weights must be/],
    [{ features: { ...features, rows: 301 } }, {}, null, /data.features.data must be/],
    [withCell(Number.POSITIVE_INFINITY), {}, null, /data.features must be finite/],
    [withCell(Number.NaN), {}, null, /data.features must be finite/],
    [{ task: "mining" }, {}, null, /data.task must be/],
  ];
  await Promise.all(
    cases.map(([data, change, specs, reason]) => {
      const shared = { data: { ...DATA, ...data }, specs: specs ?? [gaussianNB()] };
      const running = pool.run(
        { parts: [{ processor: "fold", shared }], items: [[0, { ...item, ...change }]] },
        {},
      );
      return context.expect(running).rejects.toThrow(reason);
    }),
  );
  context
    .expect(String(await cluster.fitOnce(pool, { does: "make a bad model" })))
    .toMatch(/In obedient, state must be true/);
});

test("a worker runs only the estimators that it was started with, on tables that match their hash", async (context) => {
  const { expect } = context;
  const cluster = await Cluster.start(context);
  const plain = await cluster.serve({ worker: undefined });
  const pool = await cluster.connect();
  expect(String(await obey({}, { pool }))).toMatch(
    /does not know the estimator 'obedient'.*serveQueue/,
  );
  await cluster.serve();
  await plain.close();
  for (const key of await cluster.tables()) {
    const chunk = (await cluster.redis.hgetBuffer(key, "0")) as Buffer;
    await cluster.redis.hset(key, "0", chunk.fill(1, 0, 1));
  }
  expect(String(await obey({}, { pool }))).toMatch(/does not match its hash/);
});

test("a worker whose threads cannot start is never listed", async (context) => {
  const cluster = await Cluster.start(context);
  const worker = (): Worker => new Worker(join(import.meta.dirname, "absent.mjs"));
  await context.expect(cluster.serve({ worker })).rejects.toThrow(/A worker could not start/);
  context.expect(await cluster.redis.exists("sepal:workers")).toBe(0);
});

test("a worker that rounds differently is named in a warning", async (context) => {
  const cluster = await Cluster.start(context);
  await cluster.serve();
  const [entry, expiry] = await cluster.redis.zrange("sepal:workers", "0", "0", "WITHSCORES");
  const other = { ...JSON.parse(entry), name: "abacus", arithmetic: "other" };
  await cluster.redis.zadd(
    "sepal:workers",
    2 * Number(expiry),
    JSON.stringify(other),
    2 * Number(expiry),
    "junk",
  );
  context
    .expect((await cluster.connect()).warnings.join())
    .toMatch(/round differently on 'abacus'/);
});

test("a password is in no message, cause, stack or object", async (context) => {
  const { expect } = context;
  const cluster = await Cluster.start(context, PASSWORD);
  const host = `127.0.0.1:${cluster.server.port}`;
  const escaped = encodeURIComponent(PASSWORD);
  const worker = await cluster.serve({ password: PASSWORD });
  const shown: unknown[] = [worker];
  for (const user of [":", "default:", ""]) {
    const pool = await cluster.connect({}, `redis://${user}${escaped}@${host}`);
    expect(pool.address).toBe(cluster.address);
    shown.push(pool);
  }

  // It answers as a server does to a command that it does not know: with the arguments.
  const parrot = createServer((socket) =>
    socket
      .on("error", () => undefined)
      .on("data", (data) =>
        socket.write(`-ERR unknown ${String(data).replaceAll("\r\n", " ")}\r\n`),
      ),
  ).listen(0, "127.0.0.1");
  await once(parrot, "listening");
  cluster.atEnd(() => parrot.close());
  const refusals = [
    [`redis://:s3cr3t@${host}`, /refused the user's name or password/],
    [`redis://${host}`, /NOAUTH/],
    [`redis://:${escaped}@${host}/99`, /DB index is out of range/],
    [
      `redis://:${escaped}@127.0.0.1:${(parrot.address() as AddressInfo).port}`,
      /refused the user's/,
    ],
    [`redis://:${PASSWORD}@${host}`, /A queue's address is/],
    [`redis://127.0.0.1:${cluster.server.port}/s3cr3t@${host}`, /A queue's address is/],
    [`redis://:s3cr3t%@${host}`, /A queue's address is/],
    [`http://:s3cr3t@${host}`, /A queue's address is/],
    ["redis://", /A queue's address is/],
    ["", /A queue's address is/],
  ] as const;
  for (const [address, reason] of refusals) {
    for (const open of [connectQueue, serveQueue]) {
      const error = await open(address).catch((thrown) => thrown);
      expect(String(error)).toMatch(reason);
      shown.push(error);
    }
  }
  expect(everything([shown, cluster.notices])).not.toContain("s3cr3t");
});
