// Grows a classification tree depth first, from a stack of nodes that wait to be split.

import { writeLeaf, writeSplit } from "../format/node.as";
import { reserve, startLayout } from "../layout.as";
import { randomBelow, seedRandom } from "../random.as";
import { LANES, markBestCut, offerBestCuts, planBestSplit } from "./best-split.as";
import { bestCost, bestCut, bestFeature, bestGapsRight, forgetBest, setMinLeaf } from "./choice.as";
import { moveAllRight, SIDE_BYTES, setCriterion, sideCosts, totalCost } from "./criterion.as";
import { markRandomCut, offerRandomCuts, planRandomSplit } from "./random-split.as";
import {
  drawSamples,
  draws,
  nodeWeight,
  openNode,
  partitionNode,
  planSamples,
  runCount,
  runLabel,
  runWeight,
} from "./samples.as";
import { chooseTable, useWholeTable } from "./table.as";

export { reservedBytes } from "../layout.as";
export { interleave, planTable } from "./table.as";

/** A waiting node is its index, its first sample, its count of samples and its depth. */
const WAITING_BYTES = 16;

let cols: i32 = 0;
let randomCuts: bool = false;
let maxDepth: i32 = 0;
let minSplit: i32 = 0;
let maxFeatures: i32 = 0;

let featureOrder: usize = 0;
let sides: usize = 0;
let stack: usize = 0;
let waiting: i32 = 0;

let nodes: usize = 0;
let cuts: usize = 0;
let covers: usize = 0;
let outputs: usize = 0;
let values: usize = 0;
let gains: usize = 0;
let nodeTotal: i32 = 0;
let entryTotal: i32 = 0;

/** Places the buffers from `scratch` on. `planTable` follows, and `reservedBytes`. `weights` may be 0. */
export function plan(
  scratch: usize,
  labels: usize,
  weights: usize,
  rows: i32,
  colCount: i32,
  classes: i32,
  entropy: bool,
  random: bool,
): void {
  cols = colCount;
  randomCuts = random;
  setCriterion(entropy);
  startLayout(scratch);
  planSamples(rows, classes, labels, weights);
  if (random) planRandomSplit(rows, classes);
  else planBestSplit(rows, classes);
  sides = reserve(classes, SIDE_BYTES);
  featureOrder = reserve(cols, 4);
  stack = reserve(rows, WAITING_BYTES);
}

/** Says where to write the tree. `cuts` gets a threshold or, from ranks, the two rows around it. */
export function writeTo(
  nodesAt: usize,
  cutsAt: usize,
  coversAt: usize,
  outputsAt: usize,
  valuesAt: usize,
  gainsAt: usize,
): void {
  nodes = nodesAt;
  cuts = cutsAt;
  covers = coversAt;
  outputs = outputsAt;
  values = valuesAt;
  gains = gainsAt;
}

export function setLimits(
  depth: i32,
  samplesToSplit: i32,
  samplesInLeaf: i32,
  features: i32,
): void {
  maxDepth = depth;
  minSplit = max(samplesToSplit, 2 * samplesInLeaf);
  maxFeatures = features;
  setMinLeaf(samplesInLeaf);
}

function wait(node: i32, start: i32, count: i32, depth: i32): void {
  v128.store(stack + waiting++ * WAITING_BYTES, i32x4(node, start, count, depth));
}

/** Starts a tree on `drawCount` rows drawn with replacement or, given 0, on all rows. */
export function begin(seed: u32, drawCount: i32): void {
  seedRandom(seed);
  for (let col = 0; col < cols; col++) {
    store<i32>(featureOrder + col * 4, col);
    store<f64>(gains + col * 8, 0);
  }
  nodeTotal = 1;
  entryTotal = 0;
  waiting = 0;
  useWholeTable();
  wait(0, 0, drawSamples(drawCount), 0);
}

/** One step of a Fisher-Yates shuffle. */
function drawFeature(place: i32): void {
  const here = featureOrder + place * 4;
  const other = here + randomBelow(cols - place) * 4;
  const feature = load<i32>(other);
  store<i32>(other, load<i32>(here));
  store<i32>(here, feature);
}

/** Tries `maxFeatures` features, and more until one of them varies. Returns how many. */
function searchFeatures(): i32 {
  let tried = 0;
  for (let varies = false; tried < cols && (tried < maxFeatures || !varies); ) {
    const count = max(1, min(LANES, maxFeatures - tried));
    for (let i = 0; i < count; i++) drawFeature(tried + i);
    const drawn = featureOrder + tried * 4;
    const varied = randomCuts
      ? offerRandomCuts(drawn, count, tried)
      : offerBestCuts(drawn, count, tried);
    varies = varies || varied;
    tried += count;
  }
  return tried;
}

function makeLeaf(node: i32): void {
  writeLeaf(nodes, node, entryTotal, runCount);
  store<f64>(cuts + node * 8, 0);
  for (let run = 0; run < runCount; run++, entryTotal++) {
    store<i32>(outputs + entryTotal * 4, runLabel(run));
    store<f64>(values + entryTotal * 8, runWeight(run) / nodeWeight);
  }
}

function makeSplit(node: i32, start: i32, count: i32, depth: i32): void {
  moveAllRight(sides);
  const gain = gains + bestFeature * 8;
  store<f64>(gain, load<f64>(gain) + max(0, totalCost(sideCosts(sides)) - bestCost));

  store<f64>(cuts + node * 8, bestCut);
  const hasGaps = randomCuts ? markRandomCut() : markBestCut(cuts + node * 8);
  const left = partitionNode();
  // Where training saw no gap, a gap follows the majority.
  const gapsRight = hasGaps ? bestGapsRight : count - left >= left;
  writeSplit(nodes, node, bestFeature, gapsRight, false, nodeTotal);
  wait(nodeTotal + 1, start + left, count - left, depth + 1);
  wait(nodeTotal, start, left, depth + 1);
  nodeTotal += 2;
}

/** Grows until about `cellBudget` cells have been read, and says whether the tree is whole. */
export function grow(cellBudget: f64): bool {
  for (let cells: f64 = 0; waiting > 0 && cells < cellBudget; ) {
    const next = stack + --waiting * WAITING_BYTES;
    const node = load<i32>(next);
    const start = load<i32>(next, 4);
    const count = load<i32>(next, 8);
    const depth = load<i32>(next, 12);
    openNode(start, count);
    store<f64>(covers + node * 8, nodeWeight);
    forgetBest();
    if (runCount > 1 && count >= minSplit && depth < maxDepth) {
      chooseTable(waiting);
      cells += f64(count) * f64(searchFeatures());
    }
    if (bestFeature < 0) makeLeaf(node);
    else makeSplit(node, start, count, depth);
  }
  return waiting === 0;
}

export function nodeCount(): i32 {
  return nodeTotal;
}

export function entryCount(): i32 {
  return entryTotal;
}

/** Lists the rows that were not drawn, and returns how many. */
export function listUndrawn(rows: i32, target: usize): i32 {
  let count = 0;
  for (let row = 0; row < rows; row++) {
    store<i32>(target + count * 4, row);
    count += i32(load<i32>(draws + row * 4) === 0);
  }
  return count;
}
