import { type Frame, isFrame, Matrix, Random, SepalError, selectRows } from "@sepal/linalg";
import { type OptionRules, resolveOptions, rules } from "@sepal/linalg/options";
import type { Input, Label } from "@sepal/models";
import { checkIsArray, checkRowCount, pick, range } from "@sepal/models/internal";
import { frameRows } from "./frame-rows.js";
import {
  SIZE_RULES,
  type SizeOptions,
  sampleByClass,
  sampleRows,
  sizesOf,
} from "./shuffle-split.js";
import type { Split } from "./splitter.js";

export interface TrainTestSplitOptions extends SizeOptions {
  /**
   * Whether to shuffle. Without it, the first rows train and those after them test.
   * @default true
   */
  readonly shuffle?: boolean;
  /**
   * Whether both sides keep the classes of `y` in the table's own proportions.
   * @default false
   */
  readonly stratify?: boolean;
}

/** Some rows of an input, in its own form. A `Table` gives a plain `Frame`. */
type RowsOf<X> = X extends Matrix ? Matrix : X extends readonly (infer Row)[] ? Row[] : Frame;

export interface TrainTestSplit<X, L> extends Split {
  readonly XTrain: RowsOf<X>;
  readonly XTest: RowsOf<X>;
  readonly yTrain: L[];
  readonly yTest: L[];
}

const DEFAULT_TEST_SIZE = 0.25;

const RULES: OptionRules<TrainTestSplitOptions> = {
  ...SIZE_RULES,
  shuffle: [rules.flag(), true],
  stratify: [rules.flag(), false],
};

function countRows(X: Input): number {
  if (X instanceof Matrix) return X.rows;
  if (isFrame(X)) return X.rowCount;
  checkIsArray(X, "X");
  return X.length;
}

function rowsOf(X: Input, rows: Int32Array): unknown {
  if (X instanceof Matrix) return selectRows(X, rows);
  return isFrame(X) ? frameRows(X, rows) : pick<unknown>(X, rows);
}

function drawSplit(y: ArrayLike<Label>, options: Required<TrainTestSplitOptions>): Split {
  const sizes = sizesOf(y.length, options, DEFAULT_TEST_SIZE);
  const sample = options.stratify ? sampleByClass : sampleRows;
  if (options.shuffle) return sample(y, sizes)(new Random(options.seed));
  if (options.stratify) {
    throw new SepalError("invalid-option", "trainTestSplit: stratify needs shuffle to be true.");
  }
  return { train: range(0, sizes.train), test: range(sizes.train, sizes.train + sizes.test) };
}

/** Divides rows and labels once. `train` and `test` are the row indices of the two sides. */
export function trainTestSplit<X extends Input, L extends Label>(
  X: X,
  y: ArrayLike<L>,
  options?: TrainTestSplitOptions,
): TrainTestSplit<X, L> {
  checkIsArray(y, "y");
  checkRowCount(y, "y", countRows(X));
  const { train, test } = drawSplit(y, resolveOptions("trainTestSplit", RULES, options));
  const [XTrain, XTest] = [train, test].map((rows) => rowsOf(X, rows) as RowsOf<X>);
  return { XTrain, XTest, yTrain: pick(y, train), yTest: pick(y, test), train, test };
}
