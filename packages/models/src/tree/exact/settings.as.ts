/** Arrays are addresses. Those that the chosen splitter does not use have no room. */
@unmanaged
class Settings {
  rows: i32;
  cols: i32;
  /** 0 where the targets are numbers. */
  classCount: i32;
  /** For each row its class (i32) or its number (f64). */
  targets: usize;
  /** An f64 for each row, or 0 where all count the same. */
  weights: usize;
  /** Ranks (i32) or, for random cuts, values (f64), with the strides between rows and columns. */
  cells: usize;
  rowBytes: i32;
  colBytes: i32;

  entropy: bool;
  randomCuts: bool;
  /** Whether small nodes copy their own rows, which needs cells that lie row after row. */
  copiesRows: bool;
  /** Whether a node hands its children every column in order, so that only the root sorts. */
  presorts: bool;
  maxDepth: i32;
  minSamplesSplit: i32;
  minSamplesLeaf: i32;
  maxFeatures: i32;
  /** Rows drawn with replacement for each tree, or 0 to take each row once. */
  drawCount: i32;

  // The tree. From ranks, `thresholds` gets the two rows (i32) around each threshold.
  nodes: usize;
  thresholds: usize;
  covers: usize;
  outputs: usize;
  values: usize;
  /** For each column, the fall in impurity at its splits. */
  gains: usize;

  // Scratch of every splitter.
  featureOrder: usize;
  stack: usize;
  samples: usize;
  spareSamples: usize;
  /** How often each row was drawn, as an i32. */
  draws: usize;
  /** One byte for each sample of the open node, which a splitter sets to 1 if it goes right. */
  goesRight: usize;
  /** The open node's cells of the features in hand. */
  gathered: usize;
  copiedCells: usize;
  copiedOrigins: usize;
  entries: usize;
  spareEntries: usize;

  // Scratch for classes.
  runEnds: usize;
  runWeights: usize;
  sides: usize;
  weightsLeft: usize;
  histograms: usize;
  sidesBefore: usize;

  // Scratch for numbers.
  residuals: usize;
}

export const SETTINGS = memory.data(offsetof<Settings>(), 16);
export const settings = changetype<Settings>(SETTINGS);
