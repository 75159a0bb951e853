// The `uses` of steps that make each output from one input column.
import type { Learned } from "../contract/definition.js";

type Shape = Pick<Learned<unknown, unknown>, "columns">;

/** `kept` has the input column of each output. */
export function usesKept(
  { columns }: Shape,
  kept: Iterable<number>,
  isNeeded: (output: number) => boolean,
): boolean[] {
  const isUsed = columns.map(() => false);
  for (const [output, col] of [...kept].entries()) isUsed[col] ||= isNeeded(output);
  return isUsed;
}

/** For a step whose outputs are its columns, in their order. */
export function usesEach({ columns }: Shape, isNeeded: (output: number) => boolean): boolean[] {
  return columns.map((_, col) => isNeeded(col));
}
