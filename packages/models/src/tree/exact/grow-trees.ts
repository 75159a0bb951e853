import type { TrainingSet } from "../../data/training-set.js";
import type { Routine } from "../../runtime/job.js";
import { fanOut } from "../../runtime/routine.js";
import type { Classes } from "../../tasks/classification.js";
import type { GrowthLimits } from "../tree-options.js";
import { type GrownTree, growProcessor } from "./grow-processor.js";
import { ranksOf } from "./ranks.js";

/** Training data of either task. Without classes, its targets are numbers. */
export type TreeSet = TrainingSet & Partial<Classes>;

interface Sampling {
  readonly randomCuts?: boolean;
  readonly drawCount?: number;
  readonly listsOutOfBag?: boolean;
}

/** Beyond this, the squares of weights in the Gini impurity would overflow or vanish. */
const EXTREME_WEIGHT = 1e50;

function moderated(weights: Float64Array): Float64Array {
  let largest = 0;
  for (let row = 0; row < weights.length; row++) if (weights[row] > largest) largest = weights[row];
  if (largest < EXTREME_WEIGHT && largest > 1 / EXTREME_WEIGHT) return weights;
  return weights.map((weight) => weight / largest);
}

/** Grows one tree for each seed, on the pool if there is one. */
export function* growTrees(
  data: TreeSet,
  limits: GrowthLimits,
  seeds: readonly number[],
  { randomCuts = false, drawCount = 0, listsOutOfBag = false }: Sampling = {},
): Routine<GrownTree[]> {
  const { features, task, classes, weights } = data;
  const input = {
    values: features.data,
    ranks: randomCuts ? undefined : yield* ranksOf(features, seeds.length > 1),
    targets: task.targetsOf(data),
    weights: weights && moderated(weights),
    classCount: classes?.length ?? 0,
    drawCount,
    listsOutOfBag,
    ...limits,
  };
  return yield* fanOut(growProcessor, input, seeds);
}
