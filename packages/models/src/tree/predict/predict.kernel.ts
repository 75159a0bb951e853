export { packEntries, packNodes, startPacking } from "./pack.as";
export {
  ENTRY_BYTES,
  fillSlots,
  GROUP_ROWS,
  lookUpCodes,
  NODE_BYTES,
  ROOT_BYTES,
  SLOT_RECORD_BYTES,
} from "./packed.as";
export { explainRow, FRAME_BYTES, SETTINGS } from "./shap.as";
export { BLOCK_ROWS } from "./sweep/layout.as";
export { planSweep, surveyTrees } from "./sweep/plan.as";
export { fillPlanes } from "./sweep/planes.as";
export { sweepTrees } from "./sweep/sweep.as";
// V8 optimises a function for its next call, not the current one. So a loop that may run for long is
// exported, which keeps it from being inlined, and is optimised after a few trees.
export { walkTree, walkTrees } from "./walk.as";

/** Writes sums row after row, each over `divisor` and plus its output's baseline. Strides are in bytes. */
export function finishSums(
  sums: usize,
  rowCount: i32,
  rowStride: u32,
  outputCount: i32,
  outputStride: u32,
  divisor: f64,
  baseline: usize,
  target: usize,
): void {
  for (; rowCount > 0; rowCount--, sums += rowStride) {
    for (let output = 0; output < outputCount; output++, target += 8) {
      const sum = load<f64>(sums + output * outputStride);
      store<f64>(target, sum / divisor + load<f64>(baseline + output * 8));
    }
  }
}
