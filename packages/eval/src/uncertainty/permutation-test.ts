import { Random } from "@sepal/linalg";
import { type OptionRules, resolveOptions, rules } from "@sepal/linalg/options";
import type { AsyncFitOptions, Estimator, Input, Label } from "@sepal/models";
import { type Routine, type TrainingSet, within } from "@sepal/models/contract";
import { gather, range, rowsByCode, runAsync, toTrainingSet } from "@sepal/models/internal";
import { type SearchOptions, searchRules } from "../search/search.js";
import { SEED_RULE, type SeedOption } from "../split/splitter.js";
import { defined } from "../stats/summary.js";
import { scorerFor } from "../tasks/tasks.js";
import { type Validation, validate } from "../validate/cross-validate.js";
import { checkEstimator } from "../validate/meta-estimator.js";
import { countSplits } from "../validate/splits.js";

interface OwnOptions extends SearchOptions, SeedOption {
  /**
   * How many times the labels are shuffled. The p-value is at least 1 / (nPermutations + 1).
   * @default 100
   */
  readonly nPermutations?: number;
}

export interface PermutationTestOptions extends OwnOptions, AsyncFitOptions {}

export interface PermutationTest {
  /** The cross-validated score with the true labels. */
  readonly score: number;
  /** The same with each shuffle of them. */
  readonly permutationScores: number[];
  /** The chance of a score as good, if the features say nothing of the labels. */
  readonly pValue: number;
  /** Those of the run with the true labels. */
  readonly warnings: string[];
}

/**
 * Draws, for each row, the row whose target it gets. Targets move within each group that has
 * several. The groups that have just one, as a single row does, exchange theirs.
 */
function rowShuffler(data: TrainingSet): (random: Random) => Int32Array {
  const { groups, features, task } = data;
  if (!groups) return (random) => random.shuffle(range(0, features.rows));
  const { codes, names } = groups;
  const members = rowsByCode(codes, names.length);
  const targets = task.targetsOf(data);
  const isMixed = (rows: Int32Array): boolean =>
    rows.some((row) => targets[row] !== targets[rows[0]]);
  const mixed = members.filter(isMixed);
  const uniform = members.filter((rows) => !isMixed(rows));
  const firsts = Int32Array.from(uniform, ([row]) => row);
  return (random) => {
    const sources = new Int32Array(features.rows);
    for (const rows of mixed) {
      for (const [at, source] of random.shuffle(rows.slice()).entries()) sources[rows[at]] = source;
    }
    for (const [at, source] of random.shuffle(firsts.slice()).entries()) {
      for (const row of uniform[at]) sources[row] = source;
    }
    return sources;
  };
}

function* runPermutations(
  data: TrainingSet,
  estimator: Estimator,
  options: Required<OwnOptions>,
): Routine<PermutationTest> {
  const { cv, aggregate, nPermutations, seed } = options;
  const { task } = data;
  const metric = scorerFor(task, options.metric);
  const run = (index: number, on: TrainingSet): Routine<Validation> =>
    within(
      index / (nPermutations + 1),
      (index + 1) / (nPermutations + 1),
      validate(on, estimator, cv, { metric }),
    );
  const real = yield* run(0, data);
  const shuffle = rowShuffler(data);
  const random = new Random(seed);
  const permutationScores: number[] = [];
  for (let index = 1; index <= nPermutations; index++) {
    const shuffled = task.withTargets(data, gather(task.targetsOf(data), shuffle(random)));
    permutationScores.push((yield* run(index, { ...data, ...shuffled }))[aggregate].metric);
  }
  const score = real[aggregate].metric;
  const rivals = defined(permutationScores);
  const asGood = rivals.filter((rival) =>
    metric.higherIsBetter ? rival >= score : rival <= score,
  );
  const pValue = Number.isNaN(score) ? score : (asGood.length + 1) / (rivals.length + 1);
  return { score, permutationScores, pValue, warnings: real.warnings };
}

/** Whether a cross-validated score is beyond chance: the whole run is repeated on shuffled labels. */
export async function permutationTest(
  estimator: Estimator,
  X: Input,
  y: ArrayLike<Label>,
  options: PermutationTestOptions = {},
): Promise<PermutationTest> {
  checkEstimator(estimator, "permutationTest's estimator");
  const { sampleWeight, groups, pool, signal, onProgress, ...own } = options;
  const known: OptionRules<OwnOptions> = {
    ...searchRules(),
    nPermutations: [rules.integer(1), 100],
    seed: SEED_RULE,
  };
  const settings = resolveOptions("permutationTest", known, own);
  countSplits("permutationTest", settings.cv);
  const data = toTrainingSet(estimator.task, X, y, { sampleWeight, groups });
  return runAsync(runPermutations(data, estimator, settings), { pool, signal, onProgress });
}
