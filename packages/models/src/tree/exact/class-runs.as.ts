// Samples start sorted by class, so within any node each class that is present is one run. The
// four bytes that find a sample's target are its label (u16) and its run in the open node (u16).
import { drawSamples, nodeCount, nodeSamples, rowOf, SAMPLE_BYTES, weightOf } from "./samples.as";
import { settings } from "./settings.as";

export let runCount: i32 = 0;

export function runOf(sample: usize): i32 {
  return load<u16>(sample, 6);
}

/** The address just past a run's samples. */
export function runEnd(run: i32): usize {
  return load<usize>(settings.runEnds + run * 4);
}

export function runWeight(run: i32): f64 {
  return load<f64>(settings.runWeights + run * 8);
}

export function runLabel(run: i32): i32 {
  return load<u16>(runEnd(run) - SAMPLE_BYTES, 4);
}

/** Draws the samples, sorts them by class, and returns how many there are. */
export function drawByClass(): i32 {
  const drawn = settings.spareSamples;
  const count = drawSamples(drawn);
  const end = drawn + count * SAMPLE_BYTES;
  const labels = settings.targets;
  const nextOfClass = settings.runEnds;
  memory.fill(nextOfClass, 0, settings.classCount * 4);
  for (let sample = drawn; sample < end; sample += SAMPLE_BYTES) {
    const label = load<i32>(labels + rowOf(sample) * 4);
    store<i32>(sample, label, 4);
    store<i32>(nextOfClass + label * 4, load<i32>(nextOfClass + label * 4) + 1);
  }
  for (let label = 0, start = settings.samples; label < settings.classCount; label++) {
    const classRows = load<i32>(nextOfClass + label * 4);
    store<usize>(nextOfClass + label * 4, start);
    start += classRows * SAMPLE_BYTES;
  }
  for (let sample = drawn; sample < end; sample += SAMPLE_BYTES) {
    const next = nextOfClass + load<i32>(sample, 4) * 4;
    const target = load<usize>(next);
    v128.store(target, v128.load(sample));
    store<usize>(next, target + SAMPLE_BYTES);
  }
  return count;
}

/** Finds the open node's runs, and returns its weight. */
export function findRuns(): f64 {
  const end = nodeSamples + nodeCount * SAMPLE_BYTES;
  let nodeWeight: f64 = 0;
  let run = 0;
  for (let sample = nodeSamples; sample < end; run++) {
    const label = load<u16>(sample, 4);
    let weight: f64 = 0;
    do {
      weight += weightOf(sample);
      store<u16>(sample, run, 6);
      sample += SAMPLE_BYTES;
    } while (sample < end && load<u16>(sample, 4) === label);
    store<usize>(settings.runEnds + run * 4, sample);
    store<f64>(settings.runWeights + run * 8, weight);
    nodeWeight += weight;
  }
  runCount = run;
  return nodeWeight;
}
