import { type OptionRules, rules } from "@sepal/linalg/options";
import type { ClassWeightOption } from "../tasks/class-weight.js";
import { POINT_LANES } from "./layout.js";

export interface TabularOptions {
  /**
   * The number of units in each hidden layer.
   * @default [64, 32]
   */
  readonly hiddenLayerSizes?: readonly number[];
  /**
   * How many learnt curves each numeric column goes through, from 1 to 4.
   * @default 2
   */
  readonly embeddingSize?: number;
  /**
   * The size of AdamW's steps.
   * @default 0.01
   */
  readonly learningRate?: number;
  /**
   * Each step shrinks the weights by this share of `learningRate`, or less above 8,192 rows.
   * @default 0.2
   */
  readonly weightDecay?: number;
  /**
   * The share of hidden units that each training row goes without.
   * @default 0.15
   */
  readonly dropout?: number;
  /**
   * The rows in each step. "auto" grows with the table, from 16 to 256.
   * @default "auto"
   */
  readonly batchSize?: number | "auto";
  /**
   * The most epochs.
   * @default 100
   */
  readonly maxIter?: number;
  /**
   * Whether held-out rows choose the number of epochs. The network then starts again on all rows.
   * @default true
   */
  readonly earlyStopping?: boolean;
  /**
   * The rows that `earlyStopping` holds out: a fraction or a count.
   * @default 0.25
   */
  readonly validationFraction?: number;
  /**
   * `earlyStopping` ends training after this many epochs in which the loss fell by less than 0.1%.
   * @default 8
   */
  readonly nIterNoChange?: number;
  /**
   * Decides the start weights, the order of rows, dropout and the rows held out.
   * @default 0
   */
  readonly seed?: number;
}

export interface TabularNetworkOptions extends TabularOptions, ClassWeightOption {}

export const TABULAR_OPTIONS: OptionRules<TabularOptions> = {
  hiddenLayerSizes: [rules.listOf(rules.integer(1)), [64, 32]],
  embeddingSize: [rules.integer(1, POINT_LANES), 2],
  learningRate: [rules.fraction(), 0.01],
  weightDecay: [rules.nonNegative(), 0.2],
  dropout: [rules.between(0, 0.9), 0.15],
  batchSize: [rules.either(rules.integer(1), rules.oneOf("auto")), "auto"],
  maxIter: [rules.integer(1), 100],
  earlyStopping: [rules.flag(), true],
  validationFraction: [rules.size(2), 0.25],
  nIterNoChange: [rules.integer(1), 8],
  seed: [rules.seed(), 0],
};
