import type { OptionRules } from "@sepal/linalg/options";
import { searchRules } from "../search/search.js";
import { SEED_RULE } from "../split/splitter.js";
import type { CrossValidator } from "../validate/splits.js";

/** The options of estimators that learn from their own out-of-fold predictions. */
export interface InnerFoldOptions {
  /**
   * A splitter, or a number of shuffled folds: by group where there are `groups`, and else
   * stratified by class.
   * @default 5
   */
  readonly cv?: CrossValidator;
  /**
   * Shuffles a number of folds.
   * @default 0
   */
  readonly seed?: number;
}

export const INNER_FOLD_RULES: OptionRules<InnerFoldOptions> = {
  cv: searchRules().cv,
  seed: SEED_RULE,
};
