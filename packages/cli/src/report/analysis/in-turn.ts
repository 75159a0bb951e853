import type { Progress } from "../input/input.js";

/** Runs a step on each item in turn, and reports their progress as one. */
export async function inTurn<Item, Result>(
  items: readonly Item[],
  onProgress: Progress,
  step: (item: Item, onProgress: Progress) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const [at, item] of items.entries()) {
    results.push(await step(item, (fraction) => onProgress((at + fraction) / items.length)));
  }
  return results;
}
