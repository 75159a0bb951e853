// Hidden activations, in place, on panels that have a slot for each unit and then one for the bias.
import { addProduct, SLOT } from "@sepal/linalg/src/product/panels.as";
import { logisticFrom, ones, tanhOfHalf } from "../statistics/exp-log.as";

export const IDENTITY = 0;
export const RELU = 1;
export const LOGISTIC = 2;
export const TANH = 3;
/** Only for prediction, since its slope does not follow from its value. */
export const HARD_SWISH = 4;

export function activate(kind: i32, values: usize, units: i32, panels: i32): void {
  const zero = f64x2.splat(0);
  for (; panels > 0; panels--, values += (units + 1) * SLOT) {
    const end = values + units * SLOT;
    if (kind === RELU) {
      for (let at = values; at < end; at += SLOT) {
        v128.store(at, f64x2.pmax(v128.load(at), zero));
        v128.store(at, f64x2.pmax(v128.load(at, 16), zero), 16);
      }
    } else if (kind === LOGISTIC) {
      for (let at = values; at < end; at += 16) {
        v128.store(at, logisticFrom(inline.always(tanhOfHalf(v128.load(at)))));
      }
    } else if (kind === TANH) {
      for (let at = values; at < end; at += 16) {
        const z = v128.load(at);
        v128.store(at, inline.always(tanhOfHalf(f64x2.add(z, z))));
      }
    } else if (kind === HARD_SWISH) {
      for (let at = values; at < end; at += 16) {
        const z = v128.load(at);
        const ramp = addProduct(f64x2.splat(0.5), z, f64x2.splat(1.0 / 6));
        v128.store(at, f64x2.mul(z, f64x2.pmin(f64x2.pmax(ramp, zero), ones())));
      }
    }
  }
}

/** Multiplies errors, laid out as the values are, by the slope of the activation that gave those. */
export function applySlopes(
  kind: i32,
  values: usize,
  errors: usize,
  units: i32,
  panels: i32,
): void {
  const zero = f64x2.splat(0);
  const end = values + panels * (units + 1) * SLOT;
  if (kind === RELU) {
    for (; values < end; values += SLOT, errors += SLOT) {
      v128.store(errors, v128.and(v128.load(errors), f64x2.gt(v128.load(values), zero)));
      const active = f64x2.gt(v128.load(values, 16), zero);
      v128.store(errors, v128.and(v128.load(errors, 16), active), 16);
    }
  } else if (kind === LOGISTIC || kind === TANH) {
    // The slopes are (0 + a)(1 - a) and (1 + a)(1 - a).
    const shift = kind === TANH ? ones() : zero;
    for (; values < end; values += 16, errors += 16) {
      const a = v128.load(values);
      const slope = f64x2.mul(f64x2.add(shift, a), f64x2.sub(ones(), a));
      v128.store(errors, f64x2.mul(v128.load(errors), slope));
    }
  }
}
