import { Random } from "@sepal/linalg";

export interface Sample {
  readonly X: number[][];
  readonly y: number[];
}

/** Classes around their own centres, `spread` apart from them. Labels take turns. */
export function blobs(rows: number, cols: number, classes: number, seed = 0, spread = 1): Sample {
  const random = new Random(seed);
  const y = Array.from({ length: rows }, (_, row) => row % classes);
  const X = y.map((label) =>
    Array.from({ length: cols }, (_, col) =>
      random.normal(col % classes === label ? 3 : 0, spread),
    ),
  );
  return { X, y };
}

export function accuracyOf<L>(predicted: readonly L[], truth: readonly L[]): number {
  return predicted.filter((label, row) => label === truth[row]).length / truth.length;
}
