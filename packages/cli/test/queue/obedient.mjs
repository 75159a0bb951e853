// An estimator whose fit does as it is told. Plain JavaScript, so that a worker can import it.
import { appendFileSync, existsSync } from "node:fs";
import { Worker } from "node:worker_threads";
import { Matrix } from "@sepal/linalg";
import { defineClassifier, rules } from "@sepal/models/contract";

export const obedient = defineClassifier({
  kind: "obedient",
  options: {
    /** A file that gets the process's number as each fit begins. */
    log: [rules.text(), ""],
    /** A file to wait for, without a pause. */
    gate: [rules.text(), ""],
    does: [rules.oneOf("fit", "end its thread", "kill its process", "make a bad model"), "fit"],
  },
  fit(_, { log, gate, does }) {
    if (log) appendFileSync(log, `${process.pid}\n`);
    while (gate && !existsSync(gate))
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    if (does === "end its thread") process.exit(3);
    if (does === "kill its process") process.kill(process.pid, "SIGKILL");
    return does !== "make a bad model";
  },
  predictProba: ({ classes: { length } }, { rows }) =>
    new Matrix(rows, length, new Float64Array(rows * length).fill(1 / length)),
  saved: () => rules.oneOf(true),
});

export function worker() {
  return new Worker(new URL("obedient-thread.mjs", import.meta.url), { execArgv: [] });
}
