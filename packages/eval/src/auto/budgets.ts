// What each effort may spend.
import type { Effort } from "./options.js";

export interface Budget {
  readonly folds: number;
  /** Past this work for a round of boosting, one fold screens and one confirms. */
  readonly allFoldsWork: number;
  /** The most work for one fit of boosting. */
  readonly fitWork: number;
  /** The most rows times epochs for one fit of a network. */
  readonly rowVisits: number;
  /** The most that a network may widen to, in those visits times the weights between its layers. */
  readonly networkWork: number;
  /** The most leaves in one boosted model. A leaf saves in about 25 bytes. */
  readonly leaves: number;
  /** Each member is fitted once on all rows, and they share this many more fits by their weights. */
  readonly extraFits: number;
  /** Boosting's learning rate, where the limits allow enough rounds. */
  readonly learningRate: number;
}

export const BUDGETS: Record<Effort, Budget> = {
  quick: {
    folds: 5,
    allFoldsWork: 1e4,
    fitWork: 5e9,
    rowVisits: 1e5,
    networkWork: 0,
    leaves: 2e4,
    extraFits: 0,
    learningRate: 0.12,
  },
  standard: {
    folds: 4,
    allFoldsWork: 5e6,
    fitWork: 1e10,
    rowVisits: 2.5e5,
    networkWork: 2e10,
    leaves: 4e4,
    extraFits: 2,
    learningRate: 0.08,
  },
  best: {
    folds: 10,
    allFoldsWork: 1e7,
    fitWork: 4e10,
    rowVisits: 8e5,
    networkWork: 6e10,
    leaves: 8e4,
    extraFits: 16,
    learningRate: 0.03,
  },
};
