// Lets categories with like targets share a bin, where a column has more categories than bins.
import { sortedValues } from "@sepal/linalg";
import { weightedMean } from "../statistics/weighted.js";
import { kernel } from "./boost.wasm.js";

/** In standard deviations. Bins merged by chance differences would teach the trees those. */
const MIN_EVIDENCE = 4;

interface Effects {
  /** Each category's mean, and how many standard errors that lies above the mean of all. */
  readonly means: Float64Array;
  readonly excesses: Float64Array;
  /** How far the differences exceed chance: a one-way analysis of variance, in standard deviations. */
  readonly evidence: number;
}

/** The edges that a column with these values would have. A value on an edge belongs to the bin below. */
function findEdges(values: Float64Array, maxBins: number): Float64Array {
  const sorted = sortedValues(values);
  return kernel.run((workspace) => {
    const edges = workspace.allocate(maxBins * 8);
    const count = workspace.exports.writeEdges(
      workspace.put(sorted),
      sorted.length,
      maxBins,
      edges,
    );
    return workspace.takeFloats(edges, count);
  });
}

/** `values` lie category after category. */
function effectsOn(values: Float64Array, sizes: readonly number[]): Effects {
  const mean = weightedMean(values);
  const variance = weightedMean(values.map((value) => (value - mean) ** 2));
  let end = 0;
  const means = Float64Array.from(sizes, (size) => {
    end += size;
    return weightedMean(values.subarray(end - size, end));
  });
  const excesses = means.map((own, at) => (own - mean) * Math.sqrt(sizes[at] / variance) || 0);
  const chiSquare = excesses.reduce((sum, excess) => sum + excess * excess, 0);
  const freedom = sizes.length - 1;
  return { means, excesses, evidence: (chiSquare - freedom) / Math.sqrt(2 * freedom) };
}

/** Orders categories by the class that each favours most, and then by that class's share. */
function effectsOnClasses(labels: Float64Array, sizes: readonly number[], count: number): Effects {
  const keys = new Float64Array(sizes.length);
  const largest = new Float64Array(sizes.length).fill(Number.NEGATIVE_INFINITY);
  let strongest = 0;
  for (let code = 0; code < count; code++) {
    const isOfClass = labels.map((label) => Number(label === code));
    const { means, excesses, evidence } = effectsOn(isOfClass, sizes);
    strongest = Math.max(strongest, evidence);
    excesses.forEach((excess, at) => {
      if (excess <= largest[at]) return;
      largest[at] = excess;
      keys[at] = 2 * code + means[at];
    });
  }
  return { means: keys, excesses: largest, evidence: strongest };
}

/**
 * Each bin's categories, as indices into `members`, which lists each category's places in
 * `targets`. Nothing where the target does not depend on them. `classCount` is 0 for numbers.
 */
export function mergeCategories(
  members: readonly (readonly number[])[],
  targets: Float64Array,
  classCount: number,
  maxBins: number,
): number[][] | undefined {
  const values = Float64Array.from(members.flat(), (place) => targets[place]);
  const sizes = members.map(({ length }) => length);
  const { means, evidence } =
    classCount > 2 ? effectsOnClasses(values, sizes, classCount) : effectsOn(values, sizes);
  if (!(evidence > MIN_EVIDENCE)) return undefined;
  const edges = [...findEdges(means, maxBins), Number.POSITIVE_INFINITY];
  const bins = edges.map((): number[] => []);
  for (const [category, mean] of means.entries())
    bins[edges.findIndex((edge) => mean <= edge)].push(category);
  return bins.filter(({ length }) => length > 0);
}
