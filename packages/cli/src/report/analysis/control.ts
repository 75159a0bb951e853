// The whole search again, on shuffled labels.
import { permutationTest } from "@sepal/eval";
import { Random } from "@sepal/linalg";
import type { Context, Progress, Sample } from "../input/input.js";
import type { Control } from "../report.js";
import { searchOf } from "./honest.js";
import { sampleOf } from "./samples.js";

/** With fewer groups of a class, one row of each would show nothing. */
const MIN_GROUPS = 10;

/** One row of each group, if that leaves enough. Their labels can then be shuffled freely. */
function independentRows({ input, seed }: Context, { rows, groups }: Sample): readonly number[] {
  if (!groups) return rows;
  const shuffled = new Random(seed).shuffle([...rows.keys()]);
  const drawn = [...new Map(shuffled.map((at) => [groups[at], rows[at]])).values()];
  const positives = drawn.filter((row) => input.labels[row] === input.about.positive).length;
  return Math.min(positives, drawn.length - positives) >= MIN_GROUPS ? drawn : rows;
}

/** At most `maxRows` rows, as evenly from the two classes as they allow, which ROC AUC is blind to. */
function controlRows(
  { input, protocol, seed }: Context,
  rows: readonly number[],
): readonly number[] {
  const { maxRows } = protocol.control;
  if (rows.length <= maxRows) return rows;
  const shuffled = new Random(seed).shuffle([...rows]);
  const [rare, common] = [input.about.positive, input.about.negative]
    .map((label) => shuffled.filter((row) => input.labels[row] === label))
    .sort((a, b) => a.length - b.length);
  return [...rare.slice(0, maxRows / 2), ...common].slice(0, maxRows);
}

export async function shuffledControl(
  context: Context,
  sample: Sample,
  onProgress: Progress,
): Promise<Control> {
  const { input, protocol, metrics, seed, pool } = context;
  const { cv, shuffles } = protocol.control;
  const rows = independentRows(context, sample);
  const { X, y, groups } = sampleOf(input, controlRows(context, rows));
  const test = await permutationTest(searchOf(context), X, y, {
    cv,
    groups,
    metric: metrics.rocAuc,
    nPermutations: shuffles,
    seed,
    pool,
    onProgress,
  });
  return {
    rows: y.length,
    splits: cv.nSplits,
    real: test.score,
    shuffled: test.permutationScores,
    pValue: test.pValue,
  };
}
