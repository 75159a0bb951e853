// Limited-memory BFGS (Nocedal and Wright, Numerical Optimization, chapter 7).

import { combine, dot } from "@sepal/linalg";
import type { Routine } from "../runtime/job.js";

/** How many past steps shape the next. */
const MEMORY = 10;
// The weak Wolfe conditions: a step must gain this share of what its slope promised, and leave at
// most that share of the slope.
const SUFFICIENT_DECREASE = 1e-4;
const SLOPE_LEFT = 0.9;
const MAX_TRIALS = 50;
const GROWTH = 4;
/** The relative error of a loss that is summed over many rows. */
const ROUNDING = 1e-14;

export interface Objective {
  /** Returns the loss at a point, and writes its gradient. */
  evaluate(point: Float64Array, gradient: Float64Array): Routine<number>;
  /** Whether a gradient is small enough to stop at. */
  isFlat(gradient: Float64Array): boolean;
  /** Multiplies a vector, in place, by an estimate of the inverse Hessian. */
  precondition?(vector: Float64Array): void;
  /** May improve that estimate at the point last evaluated. If so, earlier steps are forgotten. */
  adapt?(losses: readonly number[], maxIter: number): Routine<boolean>;
}

interface Minimum {
  readonly point: Float64Array;
  /** The loss at the start, and after each iteration. */
  readonly losses: number[];
  /** "stalled" means that no step lowers the loss, although the gradient is not yet flat. */
  readonly status: "converged" | "stalled" | "unfinished";
}

interface Position {
  readonly point: Float64Array;
  readonly gradient: Float64Array;
  loss: number;
}

/** A past step, the change that it made to the gradient, and their dot product. */
interface Pair {
  readonly step: Float64Array;
  readonly change: Float64Array;
  curvature: number;
  share: number;
}

/** The two-loop recursion: writes the gradient times the estimated inverse Hessian to `ascent`. */
function findAscent(
  objective: Objective,
  pairs: readonly Pair[],
  gradient: Float64Array,
  ascent: Float64Array,
  scale: number,
): void {
  ascent.set(gradient);
  for (let i = pairs.length - 1; i >= 0; i--) {
    const pair = pairs[i];
    pair.share = dot(pair.step, ascent) / pair.curvature;
    combine(ascent, ascent, -pair.share, pair.change);
  }
  objective.precondition?.(ascent);
  for (let i = 0; i < ascent.length; i++) ascent[i] *= scale;
  for (const { step, change, curvature, share } of pairs) {
    combine(ascent, ascent, share - dot(change, ascent) / curvature, step);
  }
}

/** Moves `to` from `from`, against `ascent`, until the Wolfe conditions hold. */
function* searchLine(
  objective: Objective,
  from: Position,
  ascent: Float64Array,
  to: Position,
): Routine<boolean> {
  const slope = dot(from.gradient, ascent);
  let [short, long, length] = [0, Number.POSITIVE_INFINITY, 1];
  for (let trial = 1; trial <= MAX_TRIALS && slope > 0; trial++) {
    combine(to.point, from.point, -length, ascent);
    to.loss = yield* objective.evaluate(to.point, to.gradient);
    const gain = from.loss - to.loss;
    const left = dot(to.gradient, ascent) / slope;
    // Near the minimum a gain is lost in rounding, and only the slope tells a good step.
    const isLevel = Math.abs(gain) <= ROUNDING * Math.max(1, from.loss) && left > -SLOPE_LEFT;
    if (gain >= SUFFICIENT_DECREASE * length * slope || isLevel) {
      if (left <= SLOPE_LEFT) return true;
      short = length;
    } else {
      long = length;
    }
    if (long === Number.POSITIVE_INFINITY) length *= GROWTH;
    else if (short > 0) length = (short + long) / 2;
    // The lowest point of the parabola through what is known, but not too short a step.
    else length *= Math.max(0.1, (length * slope) / (2 * (length * slope - gain)) || 0);
  }
  return slope > 0 && to.loss < from.loss;
}

/** Minimises a smooth function from `start`, which it overwrites. */
export function* minimise(
  objective: Objective,
  start: Float64Array,
  maxIter: number,
): Routine<Minimum> {
  const vector = (): Float64Array => new Float64Array(start.length);
  let current: Position = { point: start, gradient: vector(), loss: 0 };
  let next: Position = { point: vector(), gradient: vector(), loss: 0 };
  current.loss = yield* objective.evaluate(start, current.gradient);
  const losses = [current.loss];
  const ascent = vector();
  const pairs: Pair[] = [];
  const spare: Pair[] = [];
  // With nothing known of the curvature, the first step has length 1.
  let scale = objective.precondition ? 1 : 1 / Math.sqrt(dot(current.gradient, current.gradient));

  for (let iteration = 0; !objective.isFlat(current.gradient); iteration++) {
    if (iteration === maxIter) return { point: current.point, losses, status: "unfinished" };
    if (objective.adapt && (yield* objective.adapt(losses, maxIter))) {
      spare.push(...pairs.splice(0));
      scale = 1;
    }
    findAscent(objective, pairs, current.gradient, ascent, scale);
    if (!(yield* searchLine(objective, current, ascent, next))) {
      return { point: current.point, losses, status: "stalled" };
    }
    const reused = pairs.length === MEMORY ? pairs.shift() : spare.pop();
    const pair = reused ?? { step: vector(), change: vector(), curvature: 0, share: 0 };
    combine(pair.step, next.point, -1, current.point);
    combine(pair.change, next.gradient, -1, current.gradient);
    pair.curvature = dot(pair.step, pair.change);
    if (pair.curvature > 0) {
      pairs.push(pair);
      ascent.set(pair.change);
      objective.precondition?.(ascent);
      scale = pair.curvature / dot(pair.change, ascent);
    }
    [current, next] = [next, current];
    losses.push(current.loss);
    yield (iteration + 1) / maxIter;
  }
  return { point: current.point, losses, status: "converged" };
}
