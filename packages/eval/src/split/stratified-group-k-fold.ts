// Folds that never divide a group, and keep the classes' proportions as far as that allows.
import { Random } from "@sepal/linalg";
import { type OptionRules, resolveOptions, rules } from "@sepal/linalg/options";
import { encodeLabels, rowsByCode } from "@sepal/models/internal";
import { groupsToDeal, holdOut } from "./k-fold.js";
import { SEED_RULE, type Splitter, splitterFrom } from "./splitter.js";

export interface StratifiedGroupKFoldOptions {
  /**
   * The number of folds.
   * @default 5
   */
  readonly nSplits?: number;
  /**
   * How many times the groups are shuffled and dealt.
   * @default 1
   */
  readonly nRepeats?: number;
  /**
   * Seeds the order of groups of equal size.
   * @default 0
   */
  readonly seed?: number;
}

const RULES: OptionRules<StratifiedGroupKFoldOptions> = {
  nSplits: [rules.integer(2), 5],
  nRepeats: [rules.integer(1), 1],
  seed: SEED_RULE,
};

/**
 * Gives each row its fold. Each group, the largest first, goes where it adds least to the sum of
 * the squared shares that the folds have of each class. Of equal folds, the lightest takes it.
 */
function dealGroups(
  groups: readonly Int32Array[],
  labels: Int32Array,
  classSizes: readonly number[],
  nSplits: number,
): Int32Array {
  const held = Array.from({ length: nSplits }, () => new Int32Array(classSizes.length));
  const squares = classSizes.map((size) => size ** 2);
  const loads = new Int32Array(nSplits);
  const folds = new Int32Array(labels.length);
  for (const rows of groups) {
    let best = 0;
    let least = Number.POSITIVE_INFINITY;
    for (let fold = 0; fold < nSplits; fold++) {
      let cost = 0;
      for (let at = 0; at < rows.length; at++)
        cost += held[fold][labels[rows[at]]] / squares[labels[rows[at]]];
      if (cost > least || (cost === least && loads[fold] >= loads[best])) continue;
      best = fold;
      least = cost;
    }
    for (let at = 0; at < rows.length; at++) {
      folds[rows[at]] = best;
      held[best][labels[rows[at]]]++;
    }
    loads[best] += rows.length;
  }
  return folds;
}

/** Shuffled folds that never divide a group, each with the classes in about the table's proportions. */
export function stratifiedGroupKFold(options?: StratifiedGroupKFoldOptions): Splitter {
  const { nSplits, nRepeats, seed } = resolveOptions("stratifiedGroupKFold", RULES, options);
  return splitterFrom({ nSplits: nSplits * nRepeats, usesGroups: true }, function* (y, groups) {
    const { count, codes } = groupsToDeal("stratifiedGroupKFold", nSplits, groups);
    const { classes, labels } = encodeLabels(y);
    const classSizes = rowsByCode(labels, classes.length).map(({ length }) => length);
    const members = rowsByCode(codes, count);
    const random = new Random(seed);
    for (let repeat = 0; repeat < nRepeats; repeat++) {
      const order = random.shuffle(members).sort((a, b) => b.length - a.length);
      const folds = dealGroups(order, labels, classSizes, nSplits);
      for (let fold = 0; fold < nSplits; fold++) yield holdOut(folds, fold);
    }
  });
}
