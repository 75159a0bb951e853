/** Where an index lies, and then where a search of it works. Building one needs only the former. */
@unmanaged
class Settings {
  cols: usize;
  manhattan: bool;
  panels: usize;
  /** For each row of each panel, its index in the training data. */
  rowIds: usize;
  regions: usize;
  regionCount: usize;
  tiles: usize;

  queries: usize;
  neighbourCount: usize;
  /** `neighbourCount` reduced distances for each query, and as many row indices. */
  distances: usize;
  nearest: usize;
  /** For a search of cells: each query's home cell, and a group's codes and scores. */
  homes: usize;
  groupCodes: usize;
  scores: usize;
}

export const SETTINGS = memory.data(offsetof<Settings>(), 16);
export const settings = changetype<Settings>(SETTINGS);
