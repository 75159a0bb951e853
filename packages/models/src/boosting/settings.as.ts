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
  /** Which of the model's outputs the first of them is. */
  firstOutput: i32;
  shardCount: i32;
  /** The most rows in a shard. */
  shardRows: i32;
  /** `SCRATCH_BYTES` for each shard. */
  scratch: usize;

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
  /** Two f64 for each block of rows. */
  blockSums: usize;

  /** A `Column` for each column. */
  columns: usize;
  /** A byte for each row, column after column. */
  bins: usize;
  /** Lists of columns: all, the tree's in their own order and in that of their bundles, and two leaves'. */
  allColumns: usize;
  drawn: usize;
  bundled: usize;
  offered: usize;
  /** For each bundle and one more, its first place in `bundled`. */
  bundleStarts: usize;
  /** A byte for each training row and bundle, in groups of `groupRows` rows. */
  groupRows: i32;
  groups: usize;

  /** Lists of rows, shard after shard. */
  roundRows: usize;
  treeRows: usize;
  spareRows: usize;
  /** A `Stretch` for each shard and leaf. */
  stretches: usize;
  leaves: usize;
  candidates: usize;
  histograms: usize;
  freeHistograms: usize;
  /** Two histograms for each shard but the first. */
  partialHistograms: usize;

  /** Where a tree is written. */
  nodes: usize;
  thresholds: usize;
  covers: usize;
  outputs: usize;
  values: usize;
  sets: usize;
  /** An f64 for each column, which adds up over the trees. */
  gains: usize;
}

export const SETTINGS = memory.data(offsetof<Settings>(), 16);
export const settings = changetype<Settings>(SETTINGS);
