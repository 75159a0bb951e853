import { SepalError } from "@sepal/linalg";
import { resolveOptions } from "@sepal/linalg/options";
import type { Estimator } from "@sepal/models";
import type { SameTask } from "@sepal/models/internal";
import { isEstimator } from "../validate/meta-estimator.js";
import {
  axesOf,
  buildCandidates,
  combinationAt,
  countCombinations,
  type Grid,
  MAX_CANDIDATES,
  type ParamsOf,
} from "./grid.js";
import {
  type Search,
  type SearchDetails,
  type SearchOptions,
  searchAmong,
  searchRules,
} from "./search.js";

function isNamedEstimators(value: unknown): value is Record<string, Estimator> {
  return !Array.isArray(value) && Object.values(value ?? {}).some(isEstimator);
}

/**
 * Tries every combination of a grid's values, or of several grids'. `build` makes a model, a
 * pipeline or another search from each. Of equally good candidates, the first wins.
 */
export function gridSearch<const Space extends Grid | readonly Grid[], Made extends Estimator>(
  grid: Space,
  build: (options: ParamsOf<Space>) => Made,
  options?: SearchOptions,
): Search<ParamsOf<Space>, Made>;
/** Chooses among named estimators. `bestParams.model` is the winner's name. */
export function gridSearch<Named extends Readonly<Record<string, Estimator>>>(
  estimators: Named,
  options?: SearchOptions,
): SameTask<Named[keyof Named], SearchDetails<{ readonly model: keyof Named & string }>>;
export function gridSearch(space: unknown, second?: unknown, third?: SearchOptions): Estimator {
  if (isNamedEstimators(space)) {
    const names = { model: Object.keys(space) };
    return gridSearch(names, ({ model }) => space[model], second as SearchOptions);
  }
  const grids = axesOf<unknown[]>("gridSearch", space);
  const length = countCombinations(grids);
  if (length > MAX_CANDIDATES) {
    const [found, allowed] = [length, MAX_CANDIDATES].map((count) => count.toLocaleString("en-US"));
    throw new SepalError(
      "limit-exceeded",
      `The grid has ${found} combinations, and the limit is ${allowed}. Use randomSearch.`,
    );
  }
  const combinations = Array.from({ length }, (_, index) => combinationAt(grids, index));
  const candidates = buildCandidates("gridSearch", combinations, second as () => Estimator);
  const options = resolveOptions("gridSearch", searchRules(), third);
  return searchAmong("gridSearch", candidates, options);
}
