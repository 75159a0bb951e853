// The criterion for numbers. Each node restates its targets about their own mean, in a unit near
// their own range, and its weights as shares. So no offset, scale or outlier elsewhere costs digits.
import { nodeCount, nodeSamples, SAMPLE_BYTES, weightOf } from "./samples.as";
import { settings } from "./settings.as";

/** For each sample of the open node, its share of the weight, and that times its residual (both f64). */
export const RESIDUAL_BYTES = 16;
/** Gains within this ratio differ by rounding only, and count as a tie. */
export const TIE_RATIO: f64 = 1 + 1e-11;
/** Rounding can leave nothing of a tiny share on the other side, and this stands in for it. */
export const WHOLE: f64 = 1 + 1e-14;

const EXPONENT_BITS: u64 = u64(0x7ff) << 52;

export let nodeMean: f64 = 0;
/** The mean squared residual, which is 0 if all targets are equal. No cut gains more. */
export let nodeError: f64 = 0;
let unit: f64 = 1;
let rootUnit: f64 = 1;

/** The four bytes that find a sample's target are its row in the whole table. */
function targetOf(targets: usize, sample: usize): f64 {
  return load<f64>(targets + load<u32>(sample, 4) * 8);
}

/** Finds the open node's mean and residuals, and returns its weight. */
export function findResiduals(isRoot: bool): f64 {
  const targets = settings.targets;
  const first = settings.residuals;
  const end = first + nodeCount * RESIDUAL_BYTES;
  let weight: f64 = 0;
  let extremes = f64x2.splat(f64.NEGATIVE_INFINITY);
  for (let at = first, sample = nodeSamples; at < end; at += RESIDUAL_BYTES) {
    const target = targetOf(targets, sample);
    store<f64>(at, weightOf(sample));
    store<f64>(at, target, 8);
    weight += weightOf(sample);
    extremes = f64x2.pmax(extremes, f64x2(-target, target));
    sample += SAMPLE_BYTES;
  }
  const low = -f64x2.extract_lane(extremes, 0);
  nodeMean = low;
  nodeError = 0;
  // A power of two scales exactly, and halving keeps the widest range finite.
  const halfRange = f64x2.extract_lane(extremes, 1) / 2 - low / 2;
  unit = reinterpret<f64>(reinterpret<u64>(halfRange) & EXPONENT_BITS);
  if (isRoot) rootUnit = unit;
  if (unit === 0) return weight;

  const scale = 1 / unit;
  let sum: f64 = 0;
  for (let at = first; at < end; at += RESIDUAL_BYTES) {
    const scaled = load<f64>(at, 8) * scale - low * scale;
    store<f64>(at, scaled, 8);
    sum += load<f64>(at) * scaled;
  }
  const mean = sum / weight;
  let error: f64 = 0;
  for (let at = first; at < end; at += RESIDUAL_BYTES) {
    const share = load<f64>(at) / weight;
    const residual = load<f64>(at, 8) - mean;
    store<f64>(at, share);
    store<f64>(at, share * residual, 8);
    error += share * residual * residual;
  }
  nodeMean = (low * scale + mean) * unit;
  nodeError = error;
  return weight;
}

/** The fall in `nodeError` from a cut, given the sums on one side. Those on the other follow from them. */
export function gainOf(share: f64, residual: f64): f64 {
  return (residual * residual) / (share * max(WHOLE - share, WHOLE - 1) + f64.MIN_NORMAL_VALUE);
}

/** A gain in the root's unit, so that those of different nodes can be added. */
export function inRootUnit(gain: f64): f64 {
  const ratio = unit / rootUnit;
  return gain * ratio * ratio;
}
