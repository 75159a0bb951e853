// What the leading thread decides about the open tree. It lies in memory, where helpers can read it.

@unmanaged
class TreeState {
  /** The score that it adds to. */
  output: i32;
  leafCount: i32;
  /** Whether its rows, and its columns, differ from the last tree's. */
  hasNewRows: bool;
  hasNewColumns: bool;
  /** Where the rows' random numbers start. */
  rowDraws: u64;
  bundleCount: i32;
  /** How much of a histogram its columns take. */
  usedBytes: usize;

  countBits: i32;
  gradientUnit: f64;
  hessianUnit: f64;
  /** In `hessianUnit`. */
  minHessian: i64;
  l2: f64;

  /** The leaves of the latest split. At first, the root and 0. */
  left: usize;
  right: usize;
  /** The split that made them. */
  feature: i32;
}

export const tree = changetype<TreeState>(memory.data(offsetof<TreeState>(), 64));
