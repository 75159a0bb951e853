import { Random } from "@sepal/linalg";
import { type Rule, rules } from "@sepal/linalg/options";
import type { Features } from "../data/features.js";
import { defineTransformer } from "../transform/transformer.js";
import { assemble, copyOf, type Part } from "./assemble.js";
import { along, type Direction, type Directions, standardScores } from "./project/directions.js";
import { differences, drawSample, slopes } from "./project/find-directions.js";
import { requireTarget } from "./require-target.js";

export interface ProjectionsOptions {
  /**
   * The most differences between correlated columns.
   * @default 12
   */
  readonly nDifferences?: number;
  /**
   * The most linear fits of the target.
   * @default 12
   */
  readonly nFits?: number;
  /**
   * Decides the rows, columns and classes of each fit.
   * @default 0
   */
  readonly seed?: number;
}

export interface ProjectionsDetails {
  /** For each added column, the weight of each column's standard score in it, by name. */
  readonly weights: Record<string, number>[];
}

const NO_DIRECTIONS: Directions = {
  cols: new Int32Array(0),
  centres: new Float64Array(0),
  scales: new Float64Array(0),
  directions: [],
};

function projected(state: Directions, { cols, data }: Features): Part {
  const { directions } = state;
  const scores = new Float64Array(state.cols.length);
  return {
    columns: directions.map((_, index) => ({ name: `projection${index}`, kind: "number" })),
    write(target, width, offset, start, end) {
      for (let row = start; row < end; row++) {
        standardScores(state, data, row * cols, scores);
        for (let index = 0; index < directions.length; index++)
          target[row * width + offset + index] = along(directions[index], scores);
      }
    },
  };
}

function directionsRule(columnCount: number): Rule<Directions> {
  const direction = rules.fields<Direction>({
    places: rules.indices(columnCount),
    weights: rules.floats(undefined, (weight) => Math.abs(weight) <= 1),
  });
  return rules.refined(
    rules.fields<Directions>({
      cols: rules.indices(columnCount),
      centres: rules.floats(),
      scales: rules.floats(undefined, (scale) => scale > 0),
      directions: rules.listOf(direction),
    }),
    "a centre and a scale for each column, and a weight for each of a direction's places among them",
    ({ cols, centres, scales, directions }) =>
      centres.length === cols.length &&
      scales.length === cols.length &&
      directions.every(
        ({ places, weights }) =>
          places.length === weights.length && places.every((place) => place < cols.length),
      ),
  );
}

/** Adds weighted sums of the columns of numbers, along which a tree can cut at a slant. */
export const projections = defineTransformer<ProjectionsOptions, Directions, ProjectionsDetails>({
  kind: "projections",
  options: {
    nDifferences: [rules.integer(0), 12],
    nFits: [rules.integer(0), 12],
    seed: [rules.seed(), 0],
  },
  accepts: { gaps: true, text: true, weights: true },

  fit(data, { nDifferences, nFits, seed }) {
    const training = nFits > 0 && requireTarget("projections", data);
    const random = new Random(seed);
    const sample = drawSample(data, random);
    if (!sample) return NO_DIRECTIONS;
    const { cols, centres, scales } = sample;
    // More sums than columns would crowd the columns themselves out of a tree's choices.
    const directions = [
      ...differences(sample, Math.min(nDifferences, cols.length)),
      ...(training ? slopes(sample, training, Math.min(nFits, cols.length), random) : []),
    ];
    return { cols, centres, scales, directions };
  },

  transform: ({ state }, features) =>
    assemble(
      features,
      [copyOf(features), projected(state, features)],
      "The output of projections",
      state,
    ),

  uses({ state, columns }, isNeeded) {
    const isUsed = columns.map((_, col) => isNeeded(col));
    for (const [index, { places }] of state.directions.entries()) {
      if (isNeeded(columns.length + index))
        for (const place of places) isUsed[state.cols[place]] = true;
    }
    return isUsed;
  },

  saved: ({ columns }) => directionsRule(columns.length),

  details: {
    weights: ({ state, columns }) =>
      state.directions.map(({ places, weights }) =>
        Object.fromEntries(
          Array.from(places, (place, at) => [columns[state.cols[place]].name, weights[at]]),
        ),
      ),
  },
});
