// Exact nearest neighbours.
import { scan } from "./rows.as";

export { GROUP_QUERIES, groupCodeBytes, TILE_ROWS, tileBytes } from "./codes.as";
export { sortNearest, startNearest } from "./nearest.as";
export { REGION_CHILD, REGION_END, REGION_START, regionBytes } from "./regions.as";
export { PANEL_ROWS } from "./rows.as";
export { SETTINGS } from "./settings.as";
export { fitCell, searchCells } from "./shortlist.as";
export { fitBalls, fitBoxes, searchTree } from "./tree.as";

export function searchAll(queryCount: usize, panelCount: usize): void {
  for (let query: usize = 0; query < queryCount; query++) scan(query, 0, panelCount);
}
