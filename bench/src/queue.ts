// What a queue costs for each job, on a real server, and the speed-up that follows. Prints Markdown.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { makeClassification } from "@sepal/datasets";
import { baseline } from "@sepal/models";
import { TASKS, toTrainingSet } from "@sepal/models/internal";
import { connectQueue, type Queue } from "@sepal/models/queue";
import { Redis } from "ioredis";
import { ROOT } from "../../scripts/workspace.js";
import { startServer } from "../../testing/queue-server.js";
import { header, line, time } from "./markdown.js";
import { type JobCost, printEstimates, processorSeconds } from "./queue-estimate.js";

const JOBS = 300;

/** A job of one fit that takes no time. Each also opens a run, which real jobs share. */
function emptyJob(queue: Queue, rows: number, features: number): () => Promise<unknown> {
  const { X, y } = makeClassification({ rows, features });
  const parts = [{ processor: "fit", shared: toTrainingSet(TASKS.classification, X, y) }];
  return () => queue.run({ parts, items: [[0, baseline()]] }, {});
}

async function secondsOf(work: () => Promise<unknown>, times = 1): Promise<number> {
  const began = performance.now();
  for (let done = 0; done < times; done++) await work();
  return (performance.now() - began) / 1000 / times;
}

async function measure(queue: Queue, redis: Redis): Promise<JobCost> {
  const serverSeconds = async (): Promise<number> =>
    [...(await redis.info("cpu")).matchAll(/^used_cpu_(?:sys|user):(.*)$/gm)].reduce(
      (sum, [, used]) => sum + Number(used),
      0,
    );
  const job = emptyJob(queue, 20, 5);
  await secondsOf(job, JOBS);
  const before = { server: await serverSeconds(), client: processorSeconds() };
  const roundTrip = await secondsOf(job, JOBS);
  const client = (processorSeconds() - before.client) / JOBS;
  const server = ((await serverSeconds()) - before.server) / JOBS;
  const large = emptyJob(queue, 500_000, 20);
  console.log(header("a queue on loopback", "takes"));
  console.log(line("an empty job, there and back", time(roundTrip)));
  console.log(line("of the client's processor", time(client)));
  console.log(line("of the server's processor", time(server)));
  console.log(line("the first job on a table of 80 MB", time(await secondsOf(large))));
  console.log(line("a later call on that table", time(await secondsOf(large))));
  return { roundTrip, serial: Math.max(client, server) };
}

const { address, port, stop } = await startServer();
const sepal = join(ROOT, "packages/cli/bin/sepal.js");
const worker = spawn(process.execPath, [sepal, "worker", "--queue", address, "--threads", "1"]);
const redis = new Redis(port, "127.0.0.1");
let cost: JobCost;
try {
  await once(worker.stderr, "data");
  const queue = await connectQueue(address);
  cost = await measure(queue, redis).finally(() => queue.close());
} finally {
  redis.disconnect();
  worker.kill("SIGKILL");
  await stop();
}
await printEstimates(cost);
