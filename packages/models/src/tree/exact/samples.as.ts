// The rows that a tree learns from. Each node owns a stretch of them. They start sorted by class
// and splitting is stable, so within any node each class that is present is one run.
import { reserve } from "../layout.as";
import { randomBelow } from "../random.as";

/** A sample is its row (u32), its label (u16), its run in the open node (u16) and its weight (f64). */
export const SAMPLE_BYTES = 16;

let rows: i32 = 0;
let classes: i32 = 0;
let labels: usize = 0;
let weights: usize = 0;
let samples: usize = 0;
let spareSamples: usize = 0;
let runEnds: usize = 0;
let runWeights: usize = 0;

/** How often each row was drawn, as an i32. */
export let draws: usize = 0;
/** One byte for each sample of the open node, which a splitter sets to 1 if it goes right. */
export let goesRight: usize = 0;

export let nodeSamples: usize = 0;
export let nodeCount: i32 = 0;
export let nodeWeight: f64 = 0;
export let runCount: i32 = 0;

export function planSamples(
  rowCount: i32,
  classCount: i32,
  rowLabels: usize,
  rowWeights: usize,
): void {
  rows = rowCount;
  classes = classCount;
  labels = rowLabels;
  weights = rowWeights;
  samples = reserve(rows, SAMPLE_BYTES);
  spareSamples = reserve(rows, SAMPLE_BYTES);
  draws = reserve(rows, 4);
  goesRight = reserve(rows, 1);
  runEnds = reserve(classes, 4);
  runWeights = reserve(classes, 8);
}

export function rowOf(sample: usize): u32 {
  return load<u32>(sample);
}

export function setRow(sample: usize, row: u32): void {
  store<u32>(sample, row);
}

export function runOf(sample: usize): i32 {
  return load<u16>(sample, 6);
}

export function weightOf(sample: usize): f64 {
  return load<f64>(sample, 8);
}

/** The address just past a run's samples. */
export function runEnd(run: i32): usize {
  return load<usize>(runEnds + run * 4);
}

export function runWeight(run: i32): f64 {
  return load<f64>(runWeights + run * 8);
}

export function runLabel(run: i32): i32 {
  return load<u16>(runEnd(run) - SAMPLE_BYTES, 4);
}

function rowWeight(row: i32): f64 {
  return weights ? load<f64>(weights + row * 8) : 1;
}

/** Draws `count` rows with replacement or, given 0, takes each once. Rows without weight stay out. */
function drawRows(count: i32): void {
  for (let row = 0; row < rows; row++)
    store<i32>(draws + row * 4, i32(count === 0 && rowWeight(row) > 0));
  for (let drawn = 0; drawn < count; ) {
    const row = inline.always(randomBelow(rows));
    const counts = i32(rowWeight(row) > 0);
    store<i32>(draws + row * 4, load<i32>(draws + row * 4) + counts);
    drawn += counts;
  }
}

/** Lists the drawn rows by class, a row drawn twice as one of twice the weight. Returns how many. */
export function drawSamples(drawCount: i32): i32 {
  drawRows(drawCount);
  let count = 0;
  const nextOfClass = runEnds;
  memory.fill(nextOfClass, 0, classes * 4);
  for (let row = 0; row < rows; row++) {
    const sample = spareSamples + count * SAMPLE_BYTES;
    const label = load<i32>(labels + row * 4);
    const times = load<i32>(draws + row * 4);
    store<i32>(sample, row);
    store<i32>(sample, label, 4);
    store<f64>(sample, f64(times) * rowWeight(row), 8);
    store<i32>(nextOfClass + label * 4, load<i32>(nextOfClass + label * 4) + i32(times > 0));
    count += i32(times > 0);
  }
  for (let label = 0, start = samples; label < classes; label++) {
    const classRows = load<i32>(nextOfClass + label * 4);
    store<usize>(nextOfClass + label * 4, start);
    start += classRows * SAMPLE_BYTES;
  }
  for (let i = 0; i < count; i++) {
    const sample = spareSamples + i * SAMPLE_BYTES;
    const next = nextOfClass + load<i32>(sample, 4) * 4;
    const target = load<usize>(next);
    v128.store(target, v128.load(sample));
    store<usize>(next, target + SAMPLE_BYTES);
  }
  return count;
}

/** Makes a stretch of samples the open node, and finds its runs. */
export function openNode(start: i32, count: i32): void {
  nodeSamples = samples + start * SAMPLE_BYTES;
  nodeCount = count;
  nodeWeight = 0;
  const end = nodeSamples + count * SAMPLE_BYTES;
  let run = 0;
  for (let sample = nodeSamples; sample < end; run++) {
    const label = load<u16>(sample, 4);
    let weight: f64 = 0;
    do {
      weight += weightOf(sample);
      store<u16>(sample, run, 6);
      sample += SAMPLE_BYTES;
    } while (sample < end && load<u16>(sample, 4) === label);
    store<usize>(runEnds + run * 4, sample);
    store<f64>(runWeights + run * 8, weight);
    nodeWeight += weight;
  }
  runCount = run;
}

/** Moves the samples that go right behind the others, and returns how many go left. */
export function partitionNode(): i32 {
  const first = nodeSamples;
  const sides = goesRight;
  let left = first;
  let right = spareSamples;
  for (let i = 0, count = nodeCount; i < count; i++) {
    const sample = v128.load(first + i * SAMPLE_BYTES);
    const step = u32(load<u8>(sides + i)) * SAMPLE_BYTES;
    v128.store(left, sample);
    v128.store(right, sample);
    right += step;
    left += SAMPLE_BYTES - step;
  }
  for (let from = spareSamples, to = left; from < right; from += SAMPLE_BYTES, to += SAMPLE_BYTES) {
    v128.store(to, v128.load(from));
  }
  return i32((left - first) / SAMPLE_BYTES);
}
