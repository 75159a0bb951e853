// Estimators and a processor that are not built in. Plain JavaScript, so that a worker can import them.
import { threadId } from "node:worker_threads";
import { Matrix, SepalError } from "@sepal/linalg";
import { defineClassifier, defineRegressor, rules } from "@sepal/models/contract";

/** Predicts every class equally, and keeps its option as its state. */
export const keeper = defineClassifier({
  kind: "keeper",
  options: { value: [rules.rule("anything", () => true), null] },
  fit(_, { value }, warn) {
    warn("It learns nothing.");
    return value;
  },
  predictProba: ({ classes: { length } }, { rows }) =>
    new Matrix(rows, length, new Float64Array(rows * length).fill(1 / length)),
  saved: () => rules.rule("anything but 13", (state) => state !== 13),
  details: { kept: ({ state }) => state },
});

const callCounts = new WeakMap();

/** Predicts how often this copy of the model has been asked to. */
export const counter = defineRegressor({
  kind: "counter",
  options: {},
  fit: () => ({}),
  predict({ state }, { rows }) {
    callCounts.set(state, (callCounts.get(state) ?? 0) + 1);
    return new Float64Array(rows).fill(callCounts.get(state));
  },
  saved: () => rules.fields({}),
});

let opened = 0;

/** Each item says what to do. `shared.gate`, in shared memory, lets items wait for each other. */
export const obeyProcessor = {
  name: "obey",
  open(shared) {
    opened++;
    const gate = shared?.gate && new Int32Array(shared.gate);
    return {
      *run(item) {
        yield;
        if (item.signals) {
          Atomics.store(gate, 0, 1);
          Atomics.notify(gate, 0);
        }
        if (item.waits) Atomics.wait(gate, 0, 0);
        if (item.sleeps) Atomics.wait(gate, 0, 1, item.sleeps);
        if (item.refuses) throw new SepalError("invalid-input", item.refuses);
        if (item.breaks) throw new RangeError(item.breaks);
        if (item.exits) process.exit(item.exits);
        if (item.echoes) return shared.values;
        if (!item.reports) return item;
        const isShared = shared?.values?.buffer instanceof SharedArrayBuffer;
        return { threadId, opened, isShared, last: shared?.values?.at(-1) };
      },
      close: () => opened--,
    };
  },
};
