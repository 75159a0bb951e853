// How a calibrated model turns each class's probability into a truer one.

/** Sigmoid and isotonic maps have a curve for each class. */
export type CalibrationMap = {
  /** Probabilities are first kept this far from 0 and 1, where a logarithm would be infinite. */
  readonly floor: number;
} & (
  | { readonly method: "temperature"; readonly temperature: number }
  | { readonly method: "sigmoid"; readonly curves: readonly SigmoidCurve[] }
  | { readonly method: "isotonic"; readonly curves: readonly IsotonicCurve[] }
);

/** A straight line in log-odds. */
export interface SigmoidCurve {
  readonly slope: number;
  readonly intercept: number;
}

/** Straight lines between rising points, and level beyond them. */
export interface IsotonicCurve {
  readonly from: readonly number[];
  readonly to: readonly number[];
}

export function clamped(probability: number, floor: number): number {
  return Math.min(Math.max(probability, floor), 1 - floor);
}

export function logOdds(probability: number): number {
  return Math.log(probability / (1 - probability));
}

function interpolate({ from, to }: IsotonicCurve, value: number): number {
  let [low, high] = [0, from.length - 1];
  if (value <= from[low]) return to[low];
  if (value >= from[high]) return to[high];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (from[middle] <= value) low = middle;
    else high = middle;
  }
  return to[low] + ((to[high] - to[low]) * (value - from[low])) / (from[high] - from[low]);
}

function mapped(map: CalibrationMap, code: number, probability: number): number {
  if (map.method === "temperature") return probability ** (1 / map.temperature);
  if (map.method === "isotonic") return interpolate(map.curves[code], probability);
  const { slope, intercept } = map.curves[code];
  return 1 / (1 + Math.exp(-slope * logOdds(probability) - intercept));
}

/** Calibrates rows of probabilities, one for each of `classCount` classes. */
export function applyCalibration(
  map: CalibrationMap,
  probabilities: Float64Array,
  classCount: number,
): Float64Array {
  const result = new Float64Array(probabilities.length);
  for (let start = 0; start < result.length; start += classCount) {
    let total = 0;
    for (let code = 0; code < classCount; code++) {
      result[start + code] = mapped(map, code, clamped(probabilities[start + code], map.floor));
      total += result[start + code];
    }
    for (let code = 0; code < classCount; code++) {
      result[start + code] = total > 0 ? result[start + code] / total : 1 / classCount;
    }
  }
  return result;
}
