import { Matrix } from "@sepal/linalg";
import { defineClassifier, rules } from "@sepal/models/contract";

/** A user's estimator, which finds all classes equally likely, or else closes its worker. */
export const undecided = defineClassifier<{ closes?: boolean }, null>({
  kind: "undecided",
  options: { closes: [rules.flag(), false] },
  fit(_, { closes }) {
    if (closes) {
      // The reply is held back too, as it is when a browser ends a worker that took too much memory.
      globalThis.postMessage = (): void => {};
      close();
    }
    return null;
  },
  predictProba: ({ classes: { length } }, { rows }) =>
    new Matrix(rows, length, new Float64Array(rows * length).fill(1 / length)),
  saved: () => rules.oneOf(null),
});
