// Each library's comparison as the one float64 threshold that sends every number the same way.
import { ZERO_BAND } from "../boosting/coercion.js";

const bits = new DataView(new ArrayBuffer(4));

/** Taking off just over half a step rounds to the next number down, for all but the tiniest. */
function previousFloat64(value: number): number {
  return value - Math.abs(value) * (2 ** -53 + 2 ** -105);
}

function previousFloat32(value: number): number {
  bits.setFloat32(0, value || -0);
  bits.setInt32(0, bits.getInt32(0) + (value > 0 ? -1 : 1));
  return bits.getFloat32(0);
}

function finite(threshold: number): number {
  return Math.max(-Number.MAX_VALUE, Math.min(threshold, Number.MAX_VALUE));
}

/** LightGBM sends left what is at most its threshold, once it has made tiny numbers 0. */
export function lightgbmThreshold(threshold: number): number {
  if (!(Math.abs(threshold) <= ZERO_BAND)) return finite(threshold);
  return threshold < 0 ? previousFloat64(-ZERO_BAND) : ZERO_BAND;
}

/** XGBoost sends left what is below its float32 condition, once rounded to float32 itself. */
export function xgboostThreshold(condition: number): number {
  if (!Number.isFinite(condition)) return finite(condition);
  const middle = (previousFloat32(condition) + condition) / 2;
  return finite(Math.fround(middle) === condition ? previousFloat64(middle) : middle);
}
