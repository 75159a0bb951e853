import { SepalError } from "@sepal/linalg";
import { resolveOptions } from "@sepal/models/contract";
import { type Estimator, isEstimator } from "../validate/plan.js";
import {
  axesOf,
  buildCandidates,
  combinationAt,
  countCombinations,
  type DetailsOf,
  type Grid,
  MAX_CANDIDATES,
  type ParamsOf,
} from "./grid.js";
import { Search } from "./search.js";
import { type SearchOptions, searchRules, selectionPlan } from "./select.js";

function isNamedEstimators(value: unknown): value is Record<string, Estimator> {
  return !Array.isArray(value) && Object.values(value ?? {}).some(isEstimator);
}

/**
 * Tries every combination of a grid's values, or of several grids'. `build` makes a classifier, a
 * pipeline or another search from each. Of equally good candidates, the first wins.
 */
export function gridSearch<const Space extends Grid | readonly Grid[], Made extends Estimator>(
  grid: Space,
  build: (options: ParamsOf<Space>) => Made,
  options?: SearchOptions,
): Search<ParamsOf<Space>, DetailsOf<Made>>;
/** Chooses among named estimators. `bestParams.model` is the winner's name. */
export function gridSearch<Name extends string>(
  estimators: Readonly<Record<Name, Estimator>>,
  options?: SearchOptions,
): Search<{ readonly model: Name }>;
export function gridSearch(space: unknown, second?: unknown, third?: SearchOptions): Search {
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
  return new Search(selectionPlan("gridSearch", candidates, options));
}
