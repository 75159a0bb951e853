import { Random } from "@sepal/linalg";
import type { Input, Label, RunOptions } from "@sepal/models";
import {
  type OptionRules,
  type Routine,
  resolveOptions,
  rules,
  runAsync,
} from "@sepal/models/contract";
import { toScorer } from "../metrics/metric.js";
import { type SearchOptions, searchRules } from "../search/select.js";
import { encodeGroups } from "../split/groups.js";
import { gather, rowsByCode, SEED_RULE, type SeedOption } from "../split/splitter.js";
import { defined } from "../stats/summary.js";
import { validate } from "../validate/cross-validate.js";
import { checkEstimator, type Estimator, fitsOf } from "../validate/plan.js";
import { countSplits, openStudy, type RowOptions, type Study } from "../validate/study.js";

interface OwnOptions extends SearchOptions, SeedOption {
  /**
   * How many times the labels are shuffled. The p-value is at least 1 / (nPermutations + 1).
   * @default 100
   */
  readonly nPermutations?: number;
}

export interface PermutationTestOptions extends OwnOptions, RowOptions, RunOptions {}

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

/** Labels move within each group or, where every group has just one label, from group to group. */
function labelShuffler({ data: { labels }, groups }: Study): (random: Random) => Int32Array {
  if (!groups) return (random) => random.shuffle(labels.slice());
  const { codes, count } = encodeGroups(groups);
  const members = rowsByCode(codes, count);
  const firsts = Int32Array.from(members, ([row]) => labels[row]);
  if (labels.every((label, row) => label === firsts[codes[row]])) {
    return (random) => gather(random.shuffle(firsts.slice()), codes);
  }
  return (random) => {
    const shuffled = new Int32Array(labels.length);
    for (const rows of members) {
      random.shuffle(gather(labels, rows)).forEach((label, at) => {
        shuffled[rows[at]] = label;
      });
    }
    return shuffled;
  };
}

function* runPermutations(
  study: Study,
  estimator: Estimator,
  options: Required<OwnOptions>,
): Routine<PermutationTest> {
  const { cv, aggregate, nPermutations, seed } = options;
  const metric = toScorer(options.metric);
  const real = yield* validate(study, estimator, cv, { metric });
  const shuffle = labelShuffler(study);
  const random = new Random(seed);
  const permutationScores: number[] = [];
  while (permutationScores.length < nPermutations) {
    const data = { ...study.data, labels: shuffle(random) };
    const shuffled = yield* validate({ ...study, data }, estimator, cv, { metric });
    permutationScores.push(shuffled[aggregate].metric);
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
  const fits =
    (settings.nPermutations + 1) * countSplits("permutationTest", settings.cv) * fitsOf(estimator);
  const study = openStudy(X, y, { sampleWeight, groups }, fits);
  return runAsync(runPermutations(study, estimator, settings), { pool, signal, onProgress });
}
