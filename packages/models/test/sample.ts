import { Matrix, Random } from "@sepal/linalg";
import { rules } from "@sepal/linalg/options";
import { type FitOptions, type Input, type Label, pipeline, type Transformer } from "@sepal/models";
import { defineTransformer } from "@sepal/models/contract";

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

export function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function namesOf({ columns }: { columns: readonly { name: string }[] }): string[] {
  return columns.map(({ name }) => name);
}

/** What the step after a transformer is fitted on. */
export function trainingOutput(
  step: Transformer,
  X: Input,
  y: readonly Label[],
  options?: FitOptions,
): number[][] {
  let seen: number[][] = [];
  const witness = defineTransformer<object, null>({
    kind: "witness",
    options: {},
    fit({ features: { rows, cols, data } }) {
      seen = new Matrix(rows, cols, data).toArray();
      return null;
    },
    transform: (_, features) => features,
    saved: () => rules.oneOf(null),
  });
  pipeline(step, witness()).fit(X, y, options);
  return seen;
}
