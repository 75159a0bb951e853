import { Random, SepalError, show } from "@sepal/linalg";
import { type OptionRules, type Rule, resolveOptions, rules } from "@sepal/linalg/options";
import type { Estimator } from "@sepal/models";
import { SEED_RULE, type SeedOption } from "../split/splitter.js";
import {
  type Axes,
  axesOf,
  buildCandidates,
  combinationAt,
  countCombinations,
  MAX_CANDIDATES,
  type Params,
  type ParamsOf,
} from "./grid.js";
import { type Search, type SearchOptions, searchAmong, searchRules } from "./search.js";

/** Draws one value of an option. */
export type Distribution<Value = unknown> = (random: Random) => Value;

type Source = readonly unknown[] | Distribution;

/** For each option, values to pick from or a distribution to draw from. */
export type RandomGrid = Readonly<Record<string, Source>>;

export interface RandomSearchOptions extends SearchOptions, SeedOption {
  /**
   * How many candidates to draw. A grid with fewer combinations is tried in full.
   * @default 10
   */
  readonly nIter?: number;
}

/** Below this share of a grid, drawing until there are enough is cheaper than a shuffle. */
const SPARSE_SHARE = 0.01;
const NEARLY_ALL = 0.99;
/** The most that `Random` can choose among in one draw. */
const MAX_NUMBERED = 2 ** 32;

function checkBounds(name: string, low: number, high: number, needed: Rule<number>): void {
  resolveOptions(name, { low: [needed], high: [needed] }, { low, high });
  if (low < high) return;
  throw new SepalError(
    "invalid-option",
    `${name}: low must be below high, not ${show([low, high])}.`,
  );
}

/** Numbers from `low` up to `high`, all equally likely. */
export function uniform(low: number, high: number): Distribution<number> {
  checkBounds("uniform", low, high, rules.finite());
  return (random) => random.uniform(low, high);
}

/** Numbers from `low` up to `high`, with each order of magnitude equally likely. */
export function logUniform(low: number, high: number): Distribution<number> {
  checkBounds("logUniform", low, high, rules.positive());
  return (random) => Math.exp(random.uniform(Math.log(low), Math.log(high)));
}

/** Whole numbers from `low` to `high - 1`, all equally likely. */
export function randomInteger(low: number, high: number): Distribution<number> {
  checkBounds("randomInteger", low, high, rules.integer(-(2 ** 31), 2 ** 31));
  return (random) => random.integer(low, high);
}

/** Distinct indices below `count`. The method goes by their share, as scikit-learn's does. */
function distinctIndices(count: number, wanted: number, random: Random): number[] {
  const share = wanted / count;
  if (share <= SPARSE_SHARE) {
    const chosen = new Set<number>();
    while (chosen.size < wanted) chosen.add(random.integer(count));
    return [...chosen];
  }
  if (share < NEARLY_ALL) return [...random.choice(count, wanted, { replace: false })];
  const reservoir = Array.from({ length: Math.min(wanted, count) }, (_, index) => index);
  for (let index = wanted; index < count; index++) {
    const slot = random.integer(index + 1);
    if (slot < wanted) reservoir[slot] = index;
  }
  return reservoir;
}

function isDistribution(source: unknown): source is Distribution {
  return typeof source === "function";
}

function drawCombinations(
  grids: readonly Axes<Source>[],
  wanted: number,
  random: Random,
): Params[] {
  if (!grids.flat().some(([, source]) => isDistribution(source))) {
    const listed = grids as readonly Axes[];
    const count = countCombinations(listed);
    if (count <= MAX_NUMBERED) {
      return distinctIndices(count, wanted, random).map((index) => combinationAt(listed, index));
    }
  }
  const draw = (source: Source): unknown =>
    isDistribution(source) ? source(random) : source[random.integer(source.length)];
  return Array.from({ length: wanted }, () =>
    Object.fromEntries(
      grids[random.integer(grids.length)].map(([name, source]) => [name, draw(source)]),
    ),
  );
}

/** `gridSearch` over a sample of the candidates. Without distributions, none is drawn twice. */
export function randomSearch<
  const Space extends RandomGrid | readonly RandomGrid[],
  Made extends Estimator,
>(
  grid: Space,
  build: (options: ParamsOf<Space>) => Made,
  options?: RandomSearchOptions,
): Search<ParamsOf<Space>, Made> {
  const known: OptionRules<RandomSearchOptions> = {
    ...searchRules(),
    nIter: [rules.integer(1, MAX_CANDIDATES), 10],
    seed: SEED_RULE,
  };
  const resolved = resolveOptions("randomSearch", known, options);
  const grids = axesOf<Source>("randomSearch", grid, isDistribution);
  const combinations = drawCombinations(grids, resolved.nIter, new Random(resolved.seed));
  const candidates = buildCandidates("randomSearch", combinations, build);
  return searchAmong("randomSearch", candidates, resolved) as Search<ParamsOf<Space>, Made>;
}
