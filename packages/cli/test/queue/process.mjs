// A worker or a client in a process of its own, which a test can kill.
import { connectQueue, serveQueue } from "@sepal/models/queue";
import { obedient, worker } from "./obedient.mjs";

const { role, address, timeout, fit } = JSON.parse(process.argv[2]);
if (role === "worker") {
  await serveQueue(address, { threads: 1, worker, timeout });
  console.log("ready");
} else {
  const [{ makeClassification }, { crossValidate }] = await Promise.all([
    import("@sepal/datasets"),
    import("@sepal/eval"),
  ]);
  const { X, y } = makeClassification({ rows: 300 });
  // It is never closed.
  const pool = await connectQueue(address, { timeout });
  console.log("ready");
  await crossValidate(obedient(fit), X, y, { pool });
}
