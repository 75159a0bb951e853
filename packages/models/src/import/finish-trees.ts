// Gives a library's trees what depends on the whole model: their sets, their bins and their output.
import { SepalError } from "@sepal/linalg";
import {
  featureOf,
  isCategorical,
  isLeaf,
  nodeCount,
  SET_WORDS,
  type Tree,
} from "../tree/format/tree.js";
import type { EncodedColumn } from "./encode-columns.js";
import type { SourceTree } from "./source-model.js";

/** Sets grow as splits times categories, so a small file could ask for any amount. This is 128 MB. */
const MAX_SET_WORDS = 2 ** 25;

/** The words of a split's set, which has a bit for each bin and for bin 0. */
function setWordsOf({ bins }: EncodedColumn): number {
  return SET_WORDS * Math.ceil(((bins?.length ?? 0) + 1) / (32 * SET_WORDS));
}

function totalSetWords({ tree, codes }: SourceTree, columns: readonly EncodedColumn[]): number {
  let words = 0;
  for (const split of codes.keys()) words += setWordsOf(columns[featureOf(tree, split)]);
  return words;
}

function withSets(source: SourceTree, columns: readonly EncodedColumn[]): Tree {
  const { tree } = source;
  const sets = new Int32Array(totalSetWords(source, columns));
  let nextWord = 0;
  source.codes.forEach((codes, split) => {
    const column = columns[featureOf(tree, split)];
    for (const code of codes) {
      const bin = column.binOf?.get(code);
      if (bin) sets[nextWord + (bin >> 5)] |= 1 << bin;
    }
    tree.thresholds[split] = nextWord / SET_WORDS;
    nextWord += setWordsOf(column);
  });
  return { ...tree, sets };
}

/** Ordered categories are split as numbers, and a bin is its code plus 1. */
function moveThresholdsToBins(tree: Tree, columns: readonly EncodedColumn[]): void {
  for (let node = 0; node < nodeCount(tree); node++) {
    if (!isLeaf(tree, node) && !isCategorical(tree, node) && columns[featureOf(tree, node)].texts)
      tree.thresholds[node] = Math.floor(tree.thresholds[node]) + 1;
  }
}

/** `outputOf` gives the output that each of the file's scores becomes. The sources are used up. */
export function finishTrees(
  sources: readonly SourceTree[],
  outputOf: readonly number[],
  columns: readonly EncodedColumn[],
): Tree[] {
  if (sources.reduce((sum, source) => sum + totalSetWords(source, columns), 0) > MAX_SET_WORDS) {
    throw new SepalError(
      "limit-exceeded",
      `The model has so many splits on so many categories that they would take over ${MAX_SET_WORDS / 2 ** 18} MB. Train it with the rare categories merged.`,
    );
  }
  const hasOrdered = columns.some(({ texts, use }) => texts && use.hasThresholds);
  return sources.map((source) => {
    const { tree } = source;
    if (hasOrdered) moveThresholdsToBins(tree, columns);
    tree.outputs.fill(outputOf[tree.outputs[0]]);
    return withSets(source, columns);
  });
}
