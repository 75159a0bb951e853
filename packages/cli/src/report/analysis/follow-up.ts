// What comes of following up the rows with the highest scores.
import { expectedCost } from "@sepal/eval";
import { Random } from "@sepal/linalg";
import { resamplesFor } from "../../resamples.js";
import type { Cost, FollowUp, Found } from "../figures.js";
import type { Context, Predictions } from "../input/input.js";
import { always, answeredOf, countsOf, differenceOf, LEVEL } from "./scoring.js";
import { quantileOf } from "./summaries.js";

const CURVE_STEPS = 50;
const ROUND_STEPS = 6;
const RESAMPLES = 200;

/** 10, 20, 50, 100 and so on, up to twice the positives or so: past that, little is left to find. */
function roundSizes(rows: number, positives: number): number[] {
  const sizes: number[] = [];
  for (let unit = 1; unit < rows; unit *= 10) sizes.push(unit, 2 * unit, 5 * unit);
  const most = Math.min(rows, Math.max(rows / 4, 6 * positives));
  return sizes.filter((size) => size < most && (size >= 5 || rows <= 10)).slice(-ROUND_STEPS);
}

/** For each share of the rows, rising, the share of the positives that it holds. */
function sharesFound(
  isPositive: Uint8Array,
  weights: Float64Array,
  shares: readonly number[],
): number[] {
  let [total, positives] = [0, 0];
  for (let at = 0; at < weights.length; at++) {
    total += weights[at];
    positives += weights[at] * isPositive[at];
  }
  const held: number[] = [];
  for (let step = 0, at = 0, taken = 0, found = 0; step < shares.length; step++) {
    for (; at < weights.length && taken + weights[at] <= shares[step] * total + 1e-6; at++) {
      taken += weights[at];
      found += weights[at] * isPositive[at];
    }
    held.push(found / positives);
  }
  return held;
}

/** The intervals resample rows, or groups. */
function foundAt(
  { input, seed }: Context,
  { rows, scores }: Predictions,
  sizes: readonly number[],
  table: Pick<FollowUp, "rows" | "positives">,
): Found[] {
  const random = new Random(seed);
  const order = random.shuffle([...rows.keys()]).sort((a, b) => scores[b] - scores[a]);
  const isPositive = Uint8Array.from(order, (at) =>
    Number(input.labels[rows[at]] === input.about.positive),
  );
  const codes = new Map<number, number>();
  const units = Int32Array.from(order, (at) => {
    const unit = input.groups?.[rows[at]] ?? rows[at];
    return codes.get(unit) ?? codes.set(unit, codes.size).size - 1;
  });
  const shares = sizes.map((size) => size / table.rows);
  const weights = new Float64Array(order.length).fill(1);
  const own = sharesFound(isPositive, weights, shares);
  const draws = Array.from({ length: Math.min(RESAMPLES, resamplesFor(rows.length)) }, () => {
    const times = new Int32Array(codes.size);
    for (let draw = 0; draw < times.length; draw++)
      times[Math.floor(random.uniform() * times.length)]++;
    for (let at = 0; at < units.length; at++) weights[at] = times[units[at]];
    return sharesFound(isPositive, weights, shares);
  }).filter((draw) => !Number.isNaN(draw[0]));
  return sizes.map((size, step) => {
    const inRows = (share: number): number => Math.min(size, (share || 0) * table.positives);
    const sorted = Float64Array.from(draws, (draw) => draw[step]).sort();
    const [low, high] = [(1 - LEVEL) / 2, (1 + LEVEL) / 2].map((end) =>
      inRows(quantileOf(sorted, end)),
    );
    return { size, found: inRows(own[step]), interval: [low, high] };
  });
}

async function costOf(context: Context, rows: number): Promise<Cost | null> {
  const { model, input, tested, seed, cost = model.estimate?.cost } = context;
  if (!cost) return null;
  const { miss, falseAlarm } = cost;
  const own = model.estimate?.cost;
  const isTuned = own?.miss === miss && own.falseAlarm === falseAlarm && "threshold" in model;
  // For true probabilities, that is where the two mistakes cost the same.
  const threshold = isTuned ? (model.threshold as number) : falseAlarm / (miss + falseAlarm);
  const { positive } = input.about;
  const given = answeredOf(context);
  const answered = {
    ...given,
    truth: given.truth.map((label) => label === positive),
    predicted: tested.scores.map((score, at) =>
      isTuned ? tested.predicted[at] === positive : score >= threshold,
    ),
  };
  const { tp, fp, fn, tn } = countsOf({ positive: true }, answered);
  const simplest = always(answered, miss * (tp + fn) > falseAlarm * (fp + tn));
  const metric = expectedCost({ ...cost, positive: true });
  const { value, interval } = await differenceOf(simplest, answered, metric, seed);
  const scale = rows / tested.rows.length;
  return {
    ...cost,
    threshold,
    missed: fn * scale,
    falseAlarms: fp * scale,
    saving: { value: value * rows, interval: [interval[0] * rows, interval[1] * rows] },
  };
}

export async function followUpOf(
  context: Context,
  scored: Predictions,
  table: Pick<FollowUp, "rows" | "positives">,
): Promise<FollowUp> {
  const round = roundSizes(table.rows, table.positives);
  const even = Array.from({ length: CURVE_STEPS }, (_, step) =>
    Math.ceil(((step + 1) * table.rows) / CURVE_STEPS),
  );
  const sizes = [...new Set([...round, ...even])].sort((a, b) => a - b);
  const curve = foundAt(context, scored, sizes, table);
  const steps = curve.filter(({ size }) => round.includes(size));
  return { ...table, curve, steps, cost: await costOf(context, table.rows) };
}
