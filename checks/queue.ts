import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { manifestOf, run } from "../scripts/workspace.js";
import { startServer } from "../testing/queue-server.js";
import { runBin } from "./project.js";

const PROGRAM = `
import { loadIris } from "@sepal/datasets";
import { crossValidate } from "@sepal/eval";
import { gaussianNB } from "@sepal/models";
import { connectQueue } from "@sepal/models/queue";

const { X, y } = loadIris().xy("species");
const pool = await connectQueue(process.argv[2]);
console.log((await crossValidate(gaussianNB(), X, y, { pool })).pooled.accuracy);
await pool.close();
`;

/** Without the optional peers a queue says what to install, and with them it works. */
export async function checkQueue(project: string, scope = "@sepal/"): Promise<void> {
  const { address, stop } = await startServer();
  const compare = ["compare", "--model", "gaussianNB"];
  const library = (): string => run(project, "node", "out/queue.js", address);
  const command = (): string => runBin(project, "iris-cli", ...compare, "--queue", address);
  try {
    writeFileSync(join(project, "queue.ts"), PROGRAM.replaceAll("@sepal/", scope));
    runBin(project, "tsc");
    for (const place of ["node_modules", "node_modules/sepal/dist/node_modules"])
      assert.ok(!existsSync(join(project, place, "bullmq")), "BullMQ was installed unasked.");
    const advice = /npm install bullmq@6 ioredis@6/;
    assert.throws(library, advice);
    assert.throws(() => runBin(project, "sepal", "worker", "--queue", address), advice);

    const peers = Object.entries(manifestOf(".").peerDependencies ?? {});
    run(project, "npm", "install", "--prefer-offline", ...peers.map((peer) => peer.join("@")));
    const worker = spawn(join(project, "node_modules/.bin/sepal"), ["worker", "--queue", address]);
    try {
      assert.match(String(await once(worker.stderr, "data")), /is serving/);
      assert.ok(Number(library()) > 0.9);
      assert.equal(command(), runBin(project, "iris-cli", ...compare));
    } finally {
      worker.kill("SIGKILL");
    }
  } finally {
    await stop();
  }
}
