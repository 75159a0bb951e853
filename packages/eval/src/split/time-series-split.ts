import { SepalError } from "@sepal/linalg";
import { countOf, type OptionRules, resolveOptions, rules } from "@sepal/linalg/options";
import { range } from "@sepal/models/internal";
import { type Splitter, splitterFrom } from "./splitter.js";

export interface TimeSeriesSplitOptions {
  /**
   * The number of splits.
   * @default 5
   */
  readonly nSplits?: number;
  /**
   * Trains on only this many of the latest rows: a fraction if below 1, else a count.
   * @default null
   */
  readonly maxTrainSize?: number | null;
  /**
   * Rows in each test set: a fraction if below 1, else a count. By default rows / (nSplits + 1).
   * @default null
   */
  readonly testSize?: number | null;
  /**
   * Rows left out between each training set and its test set.
   * @default 0
   */
  readonly gap?: number;
}

const RULES: OptionRules<TimeSeriesSplitOptions> = {
  nSplits: [rules.integer(2), 5],
  maxTrainSize: [rules.orNull(rules.size()), null],
  testSize: [rules.orNull(rules.size()), null],
  gap: [rules.integer(0), 0],
};

/** For rows in order of time: each test set follows all the rows that its model learns from. */
export function timeSeriesSplit(options?: TimeSeriesSplitOptions): Splitter {
  const { nSplits, maxTrainSize, testSize, gap } = resolveOptions(
    "timeSeriesSplit",
    RULES,
    options,
  );
  return splitterFrom({ nSplits }, function* ({ length: rows }) {
    const tested = countOf(
      testSize ?? Math.max(1, Math.floor(rows / (nSplits + 1))),
      rows,
      Math.floor,
    );
    const window = countOf(maxTrainSize ?? rows, rows, Math.floor);
    if (nSplits * tested + gap >= rows) {
      throw new SepalError(
        "invalid-input",
        `${nSplits} test sets of ${tested} and a gap of ${gap} leave none of ${rows} rows to train on. Lower nSplits, testSize or gap.`,
      );
    }
    for (let start = rows - nSplits * tested; start < rows; start += tested) {
      const end = start - gap;
      yield { train: range(Math.max(0, end - window), end), test: range(start, start + tested) };
    }
  });
}
