@unmanaged
class Settings {
  cols: i32;
  inputCount: i32;
  treeCount: i32;
  outputCount: i32;
  /** Each `Input`, followed by its `Plane`s. */
  inputs: usize;
  thresholds: usize;
  /** Each `SweptTree`, followed by its `Step`s and its `Node`s. */
  trees: usize;
  sets: usize;
  leafValues: usize;

  /** A block of the table, row after row. */
  rows: usize;
  /** An i16 for each row of the block. */
  ranks: usize;
  /** For each plane, a byte for each row. */
  planes: usize;
  /** A byte for each row. */
  leaves: usize;
  /** For each output, an f64 for each row. */
  sums: usize;
}

export const SETTINGS = memory.data(offsetof<Settings>(), 16);
export const settings = changetype<Settings>(SETTINGS);
