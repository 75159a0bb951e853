// The rows that a tree learns from. Each node owns a stretch of them, and splitting is stable.
import { randomBelow } from "../random.as";
import { settings } from "./settings.as";

/** A sample is its row in the current table (u32), four bytes that find its target, and its weight (f64). */
export const SAMPLE_BYTES = 16;

export let nodeSamples: usize = 0;
export let nodeCount: i32 = 0;

export function rowOf(sample: usize): u32 {
  return load<u32>(sample);
}

export function setRow(sample: usize, row: u32): void {
  store<u32>(sample, row);
}

export function weightOf(sample: usize): f64 {
  return load<f64>(sample, 8);
}

function rowWeight(weights: usize, row: i32): f64 {
  return weights ? load<f64>(weights + row * 8) : 1;
}

/** Draws rows with replacement, or takes each once. Rows without weight stay out. */
function drawRows(): void {
  const rows = settings.rows;
  const count = settings.drawCount;
  const weights = settings.weights;
  const draws = settings.draws;
  for (let row = 0; row < rows; row++)
    store<i32>(draws + row * 4, i32(count === 0 && rowWeight(weights, row) > 0));
  for (let drawn = 0; drawn < count; ) {
    const row = inline.always(randomBelow(rows));
    const counts = i32(rowWeight(weights, row) > 0);
    store<i32>(draws + row * 4, load<i32>(draws + row * 4) + counts);
    drawn += counts;
  }
}

/** Lists the drawn rows, a row drawn twice as one of twice the weight. Returns how many. */
export function drawSamples(list: usize): i32 {
  drawRows();
  const weights = settings.weights;
  const draws = settings.draws;
  let count = 0;
  for (let row = 0, rows = settings.rows; row < rows; row++) {
    const sample = list + count * SAMPLE_BYTES;
    const times = load<i32>(draws + row * 4);
    store<i32>(sample, row);
    store<i32>(sample, row, 4);
    store<f64>(sample, f64(times) * rowWeight(weights, row), 8);
    count += i32(times > 0);
  }
  return count;
}

/** Lists the rows that were not drawn, and returns how many. */
export function listUndrawn(list: usize): i32 {
  let count = 0;
  for (let row = 0; row < settings.rows; row++) {
    store<i32>(list + count * 4, row);
    count += i32(load<i32>(settings.draws + row * 4) === 0);
  }
  return count;
}

export function openNode(start: i32, count: i32): void {
  nodeSamples = settings.samples + start * SAMPLE_BYTES;
  nodeCount = count;
}

/** Moves the samples that go right behind the others, and returns how many go left. */
export function partitionNode(): i32 {
  const first = nodeSamples;
  const sides = settings.goesRight;
  const spare = settings.spareSamples;
  let left = first;
  let right = spare;
  for (let i = 0, count = nodeCount; i < count; i++) {
    const sample = v128.load(first + i * SAMPLE_BYTES);
    const step = u32(load<u8>(sides + i)) * SAMPLE_BYTES;
    v128.store(left, sample);
    v128.store(right, sample);
    right += step;
    left += SAMPLE_BYTES - step;
  }
  for (let from = spare, to = left; from < right; from += SAMPLE_BYTES, to += SAMPLE_BYTES) {
    v128.store(to, v128.load(from));
  }
  return i32((left - first) / SAMPLE_BYTES);
}
