// Exact nearest neighbours. The `use…` functions say where things lie, and hold for later calls.
import { scan } from "./rows.as";

export { tileBytes, useTiles } from "./codes.as";
export { sortNearest, startNearest } from "./nearest.as";
export { regionBytes, useRegions } from "./regions.as";
export { useQueries, useRows } from "./rows.as";
export { cellScratchBytes, fitCell, searchCells } from "./shortlist.as";
export { fitBalls, fitBoxes, searchTree } from "./tree.as";

export function searchAll(queryCount: usize, panelCount: usize): void {
  for (let query: usize = 0; query < queryCount; query++) scan(query, 0, panelCount);
}
