import { compareText, SepalError, show } from "@sepal/linalg";
import type { Estimator } from "@sepal/models";
import { checkEstimator, isEstimator } from "../validate/meta-estimator.js";
import { type Candidate, showParams } from "./ranking.js";

/** For each option, the values to try. */
export type Grid = Readonly<Record<string, readonly unknown[]>>;

/** One combination of a grid's values. For a list of grids it is a union, with a member for each. */
export type ParamsOf<Space> = Space extends readonly (infer Each)[]
  ? ParamsOf<Each>
  : { readonly [Name in keyof Space]: ValueOf<Space[Name]> };

type ValueOf<Values> = Values extends readonly (infer Value)[]
  ? Value
  : Values extends (...input: never[]) => infer Value
    ? Value
    : never;

export type Params = Readonly<Record<string, unknown>>;

/** A grid's options in the order of their names, which is the order in which they vary. */
export type Axes<Values = readonly unknown[]> = readonly (readonly [
  name: string,
  values: Values,
])[];

/** More than this would take days to fit, and gigabytes just to list. */
export const MAX_CANDIDATES = 1_000_000;

/** Checks one grid or a list of them. `isDrawn` accepts what stands in for an array of values. */
export function axesOf<Values>(
  owner: string,
  space: unknown,
  isDrawn: (values: unknown) => boolean = () => false,
): Axes<Values>[] {
  const grids: unknown[] = Array.isArray(space) ? space : [space];
  if (grids.length === 0 || grids.some((grid) => Object(grid) !== grid || Array.isArray(grid))) {
    throw new SepalError(
      "invalid-option",
      `${owner} takes a grid such as { maxDepth: [2, 4] }, or an array of grids, not ${show(space)}.`,
    );
  }
  return grids.map((grid) => {
    const axes = Object.entries(grid as object).sort(([a], [b]) => compareText(a, b));
    for (const [name, values] of axes) {
      if (isDrawn(values) || (Array.isArray(values) && values.length > 0)) continue;
      throw new SepalError(
        "invalid-option",
        `${owner}: ${show(name)} must be an array of one or more values to try, not ${show(values)}.`,
      );
    }
    return axes;
  });
}

function sizeOf(axes: Axes): number {
  return axes.reduce((size, [, values]) => size * values.length, 1);
}

export function countCombinations(grids: readonly Axes[]): number {
  return grids.reduce((count, axes) => count + sizeOf(axes), 0);
}

/** Combinations are numbered grid after grid, and in each the last name varies fastest. */
export function combinationAt(grids: readonly Axes[], index: number): Params {
  let grid = 0;
  let rest = index;
  while (rest >= sizeOf(grids[grid])) rest -= sizeOf(grids[grid++]);
  let stride = sizeOf(grids[grid]);
  return Object.fromEntries(
    grids[grid].map(([name, values]) => {
      stride /= values.length;
      return [name, values[Math.floor(rest / stride) % values.length]];
    }),
  );
}

/** Builds every candidate at once, so that a wrong option is refused before anything is fitted. */
export function buildCandidates(
  owner: string,
  combinations: readonly Params[],
  build: (params: never) => Estimator,
): Candidate<Params>[] {
  if (typeof build !== "function") {
    throw new SepalError(
      "invalid-option",
      `${owner} needs a function that makes an estimator from options, such as (options) => kNeighbors(options), not ${show(build)}.`,
    );
  }
  return combinations.map((params) => {
    const made: unknown = build(Object.freeze(params) as never);
    const subject = (): string => `What ${owner}'s function returns for ${showParams(params)}`;
    return { params, estimator: isEstimator(made) ? made : checkEstimator(made, subject()) };
  });
}
