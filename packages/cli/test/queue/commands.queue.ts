import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { text } from "node:stream/consumers";
import { test } from "vitest";
import { fruit, Workspace } from "../workspace.js";
import { Cluster } from "./cluster.js";

const files = new Workspace({ "fruit.csv": fruit() });

/** The worker, and the line in which it says that it is ready. */
async function startWorker(
  cluster: Cluster,
  flags: string,
): Promise<[ChildProcessWithoutNullStreams, string]> {
  const worker = files.start(`worker ${flags}`);
  cluster.atEnd(() => worker.kill("SIGKILL"));
  return [worker, String(await once(worker.stderr, "data"))];
}

test("train, compare and report give what they give alone, and never the password", async (context) => {
  const { expect } = context;
  const cluster = await Cluster.start(context, "s3cr3t");
  const queue = `--queue ${cluster.address.replace("//", "//:s3cr3t@")}`;
  const [worker, ready] = await startWorker(cluster, queue);
  expect(ready).toContain(`is serving ${cluster.address} with ${availableParallelism()} thread`);
  const jobs = async (): Promise<number> =>
    Number(await cluster.redis.get((await cluster.redis.keys("*:id"))[0] ?? ""));

  for (const [command, output] of [
    ["train --effort quick --force --out model.json", "model.json"],
    ["compare --model gaussianNB --model decisionTree"],
    ["report --effort quick --target kind --force --save-model best.json", "best.json"],
  ]) {
    const alone = await files.output(`${command} --data fruit.csv --threads 1`);
    const saved = output && files.read(output);
    const before = await jobs();
    const { status, stdout, stderr } = await files.run(`${command} --data fruit.csv ${queue}`);
    expect({ status, stdout }, stderr).toEqual({ status: 0, stdout: alone });
    expect(stderr).toMatch(/Using 1 worker with/);
    expect(stderr).not.toContain("s3cr3t");
    expect(output && files.read(output)).toBe(saved);
    expect(await jobs()).toBeGreaterThan(before);
  }
  expect(files.read("sepal-report.html")).not.toMatch(/s3cr3t|--queue/);
  await expect.poll(() => cluster.leftovers()).toEqual([]);

  worker.kill("SIGTERM");
  await once(worker, "exit");
  expect(await cluster.redis.exists("sepal:workers")).toBe(0);
  expect(await cluster.keysThatNeverExpire()).toEqual([]);
});

test("Ctrl-C takes a command's jobs and table off the server", async (context) => {
  const { expect } = context;
  const cluster = await Cluster.start(context);
  const { version } = await cluster.serve();
  // Paused, the queue keeps its jobs for as long as the test needs.
  await cluster.redis.hset(`sepal:jobs-${version}:meta`, "paused", 1);
  files.write("long.csv", fruit(1000));
  const command = files.start(`train --data long.csv --queue ${cluster.address}`);
  await expect
    .poll(() => cluster.leftovers())
    .toContainEqual(expect.stringMatching(/:(wait|paused)$/));
  expect(await cluster.tables()).not.toEqual([]);
  command.kill("SIGINT");
  const [stderr, ending] = await Promise.all([text(command.stderr), once(command, "exit")]);
  expect(ending).toEqual([null, "SIGINT"]);
  expect(stderr).not.toContain("error");
  expect(await cluster.leftovers()).toEqual([]);
});

test("a mistake in the address, or in its place, is one line without the password", async (context) => {
  const { expect } = context;
  const cluster = await Cluster.start(context, "other");
  const address = cluster.address.replace("//", "//:s3cr3t@");
  for (const [command, reason] of [
    [`worker --queue ${address}`, /refused the user's name or password/],
    [`train --data fruit.csv --queue ${address}/x`, /A queue's address is/],
    [`train --data fruit.csv --queu=${address}`, /unknown option/],
    [`worker --queue ${address} --threads ${address}`, /whole number/],
    ["worker", /required option '--queue/],
  ] as const) {
    const refusal = await files.refusal(command);
    expect(refusal).toMatch(reason);
    expect(refusal).not.toContain("s3cr3t");
  }
});
