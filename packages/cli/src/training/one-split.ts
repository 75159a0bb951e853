import type { Split, Splitter } from "@sepal/eval";

/** A splitter that gives just this split, which already keeps any groups whole. */
export function oneSplit(split: Split): Splitter {
  return { nSplits: 1, usesGroups: true, split: () => [split] };
}
