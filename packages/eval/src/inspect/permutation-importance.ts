import { Matrix, Random, SepalError, show } from "@sepal/linalg";
import type { FitOptions, Input, Label, Model, RunOptions } from "@sepal/models";
import {
  checkRowCount,
  decisionsOf,
  encodeLabels,
  type Features,
  matchInput,
  type OptionRules,
  probabilitiesInBlocks,
  type Routine,
  recordOf,
  resolveOptions,
  rules,
  runAsync,
  type Warn,
  within,
} from "@sepal/models/contract";
import { ignore, type MetricLike, type Scorer, toScorer } from "../metrics/metric.js";
import { type Outcome, outcomeOfLabels } from "../metrics/outcome.js";
import { searchRules } from "../search/select.js";
import { gather, range, SEED_RULE, type SeedOption } from "../split/splitter.js";
import { deviation, mean } from "../stats/summary.js";

interface OwnOptions extends SeedOption {
  /**
   * The score whose loss is measured.
   * @default accuracy()
   */
  readonly metric?: MetricLike;
  /**
   * How many times each column is shuffled.
   * @default 5
   */
  readonly nRepeats?: number;
}

export interface ImportanceOptions extends OwnOptions, FitOptions, Omit<RunOptions, "pool"> {}

export interface ColumnImportance {
  readonly column: string;
  /** How much worse the score is with this column shuffled. Near or below 0, the model does without it. */
  readonly mean: number;
  readonly std: number;
  /** The same for each shuffle. */
  readonly drops: number[];
}

export interface PermutationImportance {
  /** The score with no column shuffled. */
  readonly baseline: number;
  /** In the order of the model's input columns. */
  readonly importances: ColumnImportance[];
  readonly warnings: string[];
}

type Truth = Pick<Outcome, "classes" | "truth" | "weights">;

/** The model's classes come first, so that its columns and codes hold. Rows may add others. */
function truthFor(model: Model, y: ArrayLike<Label>, sampleWeight?: ArrayLike<number>): Truth {
  const unknown = encodeLabels(y).classes.filter((label) => !model.classes.includes(label));
  if (unknown.length > 0 && typeof unknown[0] !== typeof model.classes[0]) {
    throw new SepalError(
      "invalid-input",
      `y has ${show(unknown[0])}, but the model's classes are ${show(model.classes)}. Use one type for both.`,
    );
  }
  return outcomeOfLabels(y, y, { classes: [...model.classes, ...unknown], sampleWeight });
}

function* scoreOn(
  model: Model,
  features: Features,
  truth: Truth,
  metric: Scorer,
  warn: Warn,
): Routine<number> {
  const own = yield* probabilitiesInBlocks(model, features);
  const width = truth.classes.length;
  const probabilities = width === own.cols ? own : new Matrix(own.rows, width);
  if (probabilities !== own) {
    for (let row = 0; row < own.rows; row++) probabilities.data.set(own.row(row), row * width);
  }
  return metric.score({ ...truth, predicted: decisionsOf(model, own), probabilities }, warn);
}

function* measure(
  model: Model,
  features: Features,
  truth: Truth,
  { nRepeats, seed, ...options }: Required<OwnOptions>,
): Routine<PermutationImportance> {
  const metric = toScorer(options.metric);
  const { rows, cols } = features;
  const warnings: string[] = [];
  const baseline = yield* within(
    0,
    0,
    scoreOn(model, features, truth, metric, (text) => warnings.push(text)),
  );
  const working = new Matrix(rows, cols, features.data.slice());
  const setColumn = (col: number, values: Float64Array): void => {
    for (let row = 0; row < rows; row++) working.data[row * cols + col] = values[row];
  };
  // Every column gets the same shuffles, so that chance does not favour one over another.
  const shuffleSeed = new Random(seed).integer(2 ** 31);
  const steps = cols * nRepeats;
  const importances: ColumnImportance[] = [];
  for (let col = 0, step = 0; col < cols; col++) {
    const original = working.column(col);
    const random = new Random(shuffleSeed);
    const order = range(0, rows);
    const drops: number[] = [];
    for (let values = original; drops.length < nRepeats; step++) {
      values = gather(values, random.shuffle(order));
      setColumn(col, values);
      const scoring = scoreOn(model, { ...features, data: working.data }, truth, metric, ignore);
      const score = yield* within(step / steps, (step + 1) / steps, scoring);
      drops.push(metric.higherIsBetter ? baseline - score : score - baseline);
      yield (step + 1) / steps;
    }
    setColumn(col, original);
    importances.push({
      column: model.columns[col].name,
      mean: mean(drops),
      std: deviation(drops),
      drops,
    });
  }
  return { baseline, importances, warnings };
}

/**
 * How much a fitted model's score suffers when each input column is shuffled. Pass rows that it was
 * not fitted on: on its own rows, whatever it overfitted looks important.
 */
export async function permutationImportance(
  model: Model,
  X: Input,
  y: ArrayLike<Label>,
  { sampleWeight, signal, onProgress, ...options }: ImportanceOptions = {},
): Promise<PermutationImportance> {
  if (typeof model?.predictProba !== "function") {
    throw new SepalError(
      "invalid-input",
      `permutationImportance takes a fitted model, such as fit(X, y) gives, not ${show(model)}.`,
    );
  }
  const known: OptionRules<OwnOptions> = {
    metric: searchRules().metric,
    nRepeats: [rules.integer(1), 5],
    seed: SEED_RULE,
  };
  const settings = resolveOptions("permutationImportance", known, options);
  const features = matchInput(X, recordOf(model));
  checkRowCount(y, "y", features.rows);
  return runAsync(measure(model, features, truthFor(model, y, sampleWeight), settings), {
    signal,
    onProgress,
  });
}
