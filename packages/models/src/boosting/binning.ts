// Decides each column's bins, from the training rows alone.
import type { Random } from "@sepal/linalg";
import type { Warn } from "../contract/definition.js";
import { findFeatures } from "../data/features.js";
import type { Routine } from "../runtime/job.js";
import { type CategoryBins, learnCategories } from "./categories.js";
import { findEdges } from "./edges.js";
import { directionsOf } from "./monotonic.js";
import type { BoostingOptions, Direction } from "./options.js";
import { columnAt, type Sample } from "./sample.js";

/** More rows than this place the quantiles no better. */
const BINNING_ROWS = 200_000;

/** Each has an entry for each column. */
export interface Binning {
  /** Between the column's values or, for categories, between their bins' numbers. */
  readonly edges: readonly (readonly number[])[];
  /** Null for an ordered column. */
  readonly categories: readonly (CategoryBins | null)[];
  readonly directions: readonly Direction[];
}

export function* learnBinning(
  training: Sample,
  classCount: number,
  { categoricalFeatures, monotonicCst, maxBins }: Required<BoostingOptions>,
  random: Random,
  warn: Warn,
): Routine<Binning> {
  const { features, rows } = training;
  const coded = new Set(findFeatures(features, categoricalFeatures));
  const categorical = features.columns.map(({ kind }, col) => kind === "string" || coded.has(col));
  const directions = directionsOf(features, monotonicCst, categorical);
  const someRows =
    rows.length > BINNING_ROWS ? random.shuffle(rows.slice()).slice(0, BINNING_ROWS).sort() : rows;
  const edges: number[][] = [];
  const categories: (CategoryBins | null)[] = [];
  for (let col = 0; col < features.cols; col++) {
    const bins = categorical[col]
      ? learnCategories(training, col, classCount, maxBins, warn)
      : null;
    categories.push(bins);
    edges.push(
      bins?.slice(1).map((_, bin) => bin + 1.5) ??
        findEdges(columnAt(features, col, someRows), maxBins),
    );
    yield;
  }
  return { edges, categories, directions };
}
