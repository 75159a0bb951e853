export const LOGISTIC = 0;
export const SOFTMAX = 1;
export const SQUARED = 2;
export const PINBALL = 3;
export const POISSON = 4;

/** Rows are numbered so that the training rows come first. Arrays are given as addresses. */
@unmanaged
export class Settings {
  trainingCount: i32;
  /** Even, so that no vector holds rows of both kinds. A row between them has weight 0. */
  heldOutStart: i32;
  heldOutCount: i32;
  /** The length of an array with a value for each row. It is even. */
  rows: i32;
  cols: i32;
  /** How many scores a row has, and so how many trees a round adds. */
  outputCount: i32;

  loss: i32;
  quantile: f64;
  learningRate: f64;
  /** No leaf's value is further from 0. */
  maxStep: f64;
  l2: f64;
  subsample: f64;
  /** Whether a column offers one random cut, and not its best. */
  randomCuts: bool;
  columnsPerTree: i32;
  columnsPerSplit: i32;
  minLeaf: i32;
  maxDepth: i32;
  maxLeaves: i32;
  /** False where `maxLeaves` cannot be reached, so that the order of the splits is free. */
  bestFirst: bool;
  histogramCount: i32;

  /** An f64 for each row. */
  targets: usize;
  weights: usize;
  /** The training rows' total. */
  totalWeight: f64;
  /** An f64 for each row, output after output: the sum of the trees, and what that predicts. */
  scores: usize;
  predictions: usize;
  /** A cell for each training row. */
  gradients: usize;

  /** A `Column` for each column. */
  columns: usize;
  /** A byte for each row, column after column. */
  bins: usize;
  /** The tree's columns: in their own order, and in that of their bundles. */
  drawn: usize;
  bundled: usize;
  /** For each bundle and one more, its first place in `bundled`. */
  bundleStarts: usize;
  /** A byte for each training row and bundle: for one group's bundles, and in groups. */
  bundleCodes: usize;
  groups: usize;

  /** Lists of rows. */
  roundRows: usize;
  treeRows: usize;
  spareRows: usize;
  leaves: usize;
  candidates: usize;
  histograms: usize;
  freeHistograms: usize;

  /** Where a tree is written. A threshold is the last bin that goes left, or a set's index. */
  nodes: usize;
  thresholds: usize;
  covers: usize;
  values: usize;
  sets: usize;
  /** An f64 for each column, which adds up over the trees. */
  gains: usize;
}

export const SETTINGS = memory.data(offsetof<Settings>(), 16);
export const settings = changetype<Settings>(SETTINGS);
