import { Random } from "@sepal/linalg";
import { fixture } from "../../../testing/index.js";

/** 90 rows of 3 classes, with what scikit-learn makes of them. */
export const known = fixture(import.meta.url, "validation");

export interface Sample {
  readonly X: number[][];
  readonly y: boolean[];
}

/** Normal columns, of which the first is higher by `shift` in the positive rows. */
export function shifted(
  rows: number,
  cols: number,
  positives: number,
  shift: number,
  seed = 0,
): Sample {
  const random = new Random(seed);
  const y = Array.from(random.permutation(rows), (place) => place < positives);
  const X = y.map((isPositive) =>
    Array.from({ length: cols }, (_, col) => random.normal(isPositive && col === 0 ? shift : 0)),
  );
  return { X, y };
}
