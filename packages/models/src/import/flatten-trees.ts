// Writes a library's trees in the one flat format.
import { SepalError } from "@sepal/linalg";
import { SET_WORDS, type Tree } from "../tree/format/tree.js";
import type { EncodedColumn } from "./encode-columns.js";
import { isSplit, type SourceSplit, type SourceTree } from "./source-model.js";

/** Sets grow as splits times categories, so a small file could ask for any amount. This is 128 MB. */
const MAX_SET_WORDS = 2 ** 25;
/** Contributions divide by covers, so a leaf that no training row reached gets next to none. */
const LEAST_COVER = 1e-30;

/** The words of a split's set, which has a bit for each bin and for bin 0. */
function setWordsOf({ test }: SourceSplit, { bins }: EncodedColumn): number {
  if (typeof test === "number" || !bins) return 0;
  return SET_WORDS * Math.ceil((bins.length + 1) / (32 * SET_WORDS));
}

function totalSetWords({ nodes }: SourceTree, columns: readonly EncodedColumn[]): number {
  return nodes
    .filter(isSplit)
    .reduce((sum, split) => sum + setWordsOf(split, columns[split.feature]), 0);
}

function flatten(source: SourceTree, output: number, columns: readonly EncodedColumn[]): Tree {
  const count = source.nodes.length;
  const nodes = new Int32Array(2 * count);
  const thresholds = new Float64Array(count);
  const covers = new Float64Array(count);
  const sets = new Int32Array(totalSetWords(source, columns));
  const values: number[] = [];
  let nextChild = 1;
  let nextWord = 0;
  source.nodes.forEach((node, index) => {
    if (!isSplit(node)) {
      nodes[2 * index] = -1;
      nodes[2 * index + 1] = values.push(node.value) - 1;
      covers[index] = node.cover === 0 ? LEAST_COVER : node.cover;
      return;
    }
    const { feature, test, missingRight } = node;
    const column = columns[feature];
    nodes[2 * index] = (feature << 2) | (typeof test === "number" ? 0 : 2) | Number(missingRight);
    nodes[2 * index + 1] = nextChild;
    nextChild += 2;
    if (typeof test === "number") {
      thresholds[index] = column.texts ? Math.floor(test) + 1 : test;
      return;
    }
    for (const code of test) {
      const bin = column.binOf?.get(code);
      if (bin) sets[nextWord + (bin >> 5)] |= 1 << bin;
    }
    thresholds[index] = nextWord / SET_WORDS;
    nextWord += setWordsOf(node, column);
  });
  for (let index = count - 1; index >= 0; index--) {
    const left = nodes[2 * index + 1];
    if (nodes[2 * index] >= 0) covers[index] = covers[left] + covers[left + 1];
  }
  const outputs = new Int32Array(values.length).fill(output);
  return { nodes, thresholds, covers, outputs, values: Float64Array.from(values), sets };
}

/** `outputOf` gives the output that each of the file's scores becomes. */
export function flattenTrees(
  trees: readonly SourceTree[],
  outputOf: readonly number[],
  columns: readonly EncodedColumn[],
): Tree[] {
  if (trees.reduce((sum, tree) => sum + totalSetWords(tree, columns), 0) > MAX_SET_WORDS) {
    throw new SepalError(
      "limit-exceeded",
      `The model has so many splits on so many categories that they would take over ${MAX_SET_WORDS / 2 ** 18} MB. Train it with the rare categories merged.`,
    );
  }
  return trees.map((tree) => flatten(tree, outputOf[tree.output], columns));
}
