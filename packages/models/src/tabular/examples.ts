// Rows as the training kernel reads them.
import type { MatrixData } from "@sepal/linalg";
import { gather } from "../data/rows.js";
import type { Examples } from "../dense/batches.js";
import type { Routine } from "../runtime/job.js";
import { withMeanOfOne } from "../statistics/weighted.js";
import { positionOf } from "./embedding.js";
import { type Inputs, rowsBetweenPauses } from "./knots.js";
import type { Workspace } from "./training.wasm.js";

/** Addresses in a workspace. Rows are numbered from 0, in the order in which they were given. */
export interface PackedExamples {
  readonly count: number;
  /** For each row, its position on each curve. */
  readonly positions: number;
  /** For each row and one more, its place in `lists`, which has the indicators that are on. */
  readonly starts: number;
  readonly lists: number;
  readonly targets: number;
  /** With a mean of 1, or 0 for none. */
  readonly weights: number;
}

function positionsOf({ curves }: Inputs, { cols, data }: MatrixData, rows: Int32Array): Uint8Array {
  const positions = new Float32Array(rows.length * curves.length);
  for (let i = 0, to = 0; i < rows.length; i++) {
    for (const { col, knots } of curves)
      positions[to++] = positionOf(knots, data[rows[i] * cols + col]);
  }
  return new Uint8Array(positions.buffer);
}

/** Fills `ends` with the running length of the lists, which had reached `before`. */
function listsOf(
  { indicators }: Inputs,
  { cols, data }: MatrixData,
  rows: Int32Array,
  ends: Int32Array,
  before: number,
): Int32Array {
  const lists = new Int32Array(rows.length * indicators.length);
  let length = 0;
  for (let i = 0; i < rows.length; i++) {
    for (let index = 0; index < indicators.length; index++) {
      const { col, usual, rare } = indicators[index];
      const value = data[rows[i] * cols + col];
      // A validation row may have a third value, which counts as the nearer of the two.
      if (value === usual || usual === rare) continue;
      if (Math.abs(value - rare) < Math.abs(value - usual)) lists[length++] = index;
    }
    ends[i] = before + length;
  }
  return lists.slice(0, length);
}

export function* packExamples(
  workspace: Workspace,
  inputs: Inputs,
  { features, targets, weights }: Examples,
  rows: Int32Array,
): Routine<PackedExamples> {
  const rowBytes = 4 * inputs.curves.length;
  const positions = workspace.allocate(rows.length * rowBytes);
  const starts = new Int32Array(rows.length + 1);
  const parts: [start: number, lists: Int32Array][] = [];
  for (let at = 0, step = rowsBetweenPauses(features.cols); at < rows.length; at += step) {
    const block = rows.subarray(at, at + step);
    workspace.u8.set(positionsOf(inputs, features, block), positions + at * rowBytes);
    parts.push([starts[at], listsOf(inputs, features, block, starts.subarray(at + 1), starts[at])]);
    yield;
  }
  const lists = workspace.allocate(4 * starts[rows.length]);
  for (const [start, part] of parts) workspace.i32.set(part, lists / 4 + start);
  return {
    count: rows.length,
    positions,
    starts: workspace.put(starts),
    lists,
    targets: workspace.put(gather(targets, rows)),
    weights: weights ? workspace.put(withMeanOfOne(gather(weights, rows))) : 0,
  };
}
