import { Matrix, Random } from "@sepal/linalg";
import { type OptionRules, resolveOptions, rules } from "@sepal/linalg/options";
import type { FitOptions, Input, Label, RunOptions } from "@sepal/models";
import { type Features, type Routine, type Warn, within } from "@sepal/models/contract";
import {
  checkRowCount,
  decisionsOf,
  gather,
  matchInput,
  type Predictor,
  predictInBlocks,
  range,
  recordOf,
  runAsync,
} from "@sepal/models/internal";
import { ignore, type MetricLike, type Scorer } from "../metrics/metric.js";
import type { Outcome } from "../metrics/outcome.js";
import { searchRules } from "../search/search.js";
import { SEED_RULE, type SeedOption } from "../split/splitter.js";
import { deviation, mean } from "../stats/summary.js";
import { evaluationOf, scorerFor } from "../tasks/tasks.js";
import { checkModel } from "../validate/meta-estimator.js";

interface OwnOptions extends SeedOption {
  /**
   * The score whose loss is measured.
   * @default accuracy(), or rmse() for a regressor
   */
  readonly metric?: MetricLike | null;
  /**
   * How many times each column is shuffled.
   * @default 5
   */
  readonly nRepeats?: number;
}

export interface ImportanceOptions
  extends OwnOptions,
    Pick<FitOptions, "sampleWeight">,
    Omit<RunOptions, "pool"> {}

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

function* scoreOn(
  model: Predictor,
  features: Features,
  truth: Outcome,
  metric: Scorer,
  warn: Warn,
): Routine<number> {
  const own = yield* predictInBlocks(model, features);
  const predictions = { outputs: own, predicted: decisionsOf(model, own) };
  // The rows may have a class that the model never saw.
  const aligned = truth.task.align?.(predictions, recordOf(model), truth, ignore) ?? predictions;
  return metric.score({ ...truth, ...aligned }, warn);
}

function* measure(
  model: Predictor,
  features: Features,
  truth: Outcome,
  { nRepeats, seed, ...options }: Required<OwnOptions>,
): Routine<PermutationImportance> {
  const metric = scorerFor(truth.task, options.metric);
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
  model: Predictor,
  X: Input,
  y: ArrayLike<Label>,
  { sampleWeight, signal, onProgress, ...options }: ImportanceOptions = {},
): Promise<PermutationImportance> {
  checkModel(model, "permutationImportance");
  const known: OptionRules<OwnOptions> = {
    metric: searchRules().metric,
    nRepeats: [rules.integer(1), 5],
    seed: SEED_RULE,
  };
  const settings = resolveOptions("permutationImportance", known, options);
  const features = matchInput(X, recordOf(model));
  checkRowCount(y, "y", features.rows);
  const truth = evaluationOf(model.spec.task).read(
    { truth: y, predicted: y, sampleWeight },
    recordOf(model),
  );
  return runAsync(measure(model, features, truth, settings), {
    signal,
    onProgress,
  });
}
