// Grows a tree depth first, from a stack of nodes that wait to be split.
import { writeLeaf, writeSplit } from "../format/node.as";
import { seedRandom } from "../random.as";
import { bestCost, bestCut, bestFeature, bestMissingRight, forgetBest, LANES } from "./choice.as";
import { drawByClass, findRuns, runCount, runLabel, runWeight } from "./class-runs.as";
import { markClassCut, offerClassCuts } from "./class-split.as";
import {
  canDraw,
  drawFeatures,
  drawTotal,
  dropConstant,
  lastDrawn,
  liveCount,
  startDrawing,
} from "./feature-draw.as";
import { moveAllRight, sideCosts, totalCost } from "./impurity.as";
import { markNumberCut, offerNumberCuts } from "./number-split.as";
import { markRandomCut, offerRandomCuts } from "./random-split.as";
import { drawSamples, openNode, partitionNode } from "./samples.as";
import { settings } from "./settings.as";
import { divideColumns, presortColumns } from "./sorted-columns.as";
import { findResiduals, inRootUnit, nodeError, nodeMean, TIE_RATIO } from "./squared-error.as";
import { chooseTable, useWholeTable } from "./table.as";

export { ENTRY_BYTES } from "@sepal/linalg/src/rank/sort.as";
export { CLASS_HISTOGRAM_BYTES } from "./class-split.as";
export { SIDE_BYTES } from "./impurity.as";
export { LANE_BYTES } from "./random-split.as";
export { listUndrawn, SAMPLE_BYTES } from "./samples.as";
export { SETTINGS } from "./settings.as";
export { RESIDUAL_BYTES } from "./squared-error.as";
export { interleave, SHRINKAGE } from "./table.as";

/** A waiting node is its index, its first sample, its count of samples, its depth and its `liveCount`. */
export const WAITING_BYTES = 20;

let waiting: i32 = 0;
let nodeTotal: i32 = 0;
let entryTotal: i32 = 0;

function hasClasses(): bool {
  return settings.classCount > 0;
}

function sortsColumns(): bool {
  return !hasClasses() && !settings.randomCuts;
}

function wait(node: i32, start: i32, count: i32, depth: i32): void {
  const at = settings.stack + waiting++ * WAITING_BYTES;
  v128.store(at, i32x4(node, start, count, depth));
  store<i32>(at, liveCount, 16);
}

/** Starts a tree. */
export function begin(seed: u32): void {
  seedRandom(seed);
  for (let col = 0; col < settings.cols; col++) {
    store<i32>(settings.featureOrder + col * 4, col);
    store<f64>(settings.gains + col * 8, 0);
  }
  nodeTotal = 1;
  entryTotal = 0;
  waiting = 0;
  useWholeTable();
  startDrawing(settings.cols);
  wait(0, 0, hasClasses() ? drawByClass() : drawSamples(settings.samples), 0);
}

/** Returns a bit for each of the features that varies in the node. */
function offerCuts(features: usize, count: i32, firstPlace: i32): i32 {
  if (settings.randomCuts) return offerRandomCuts(features, count, firstPlace);
  if (hasClasses()) return offerClassCuts(features, count, firstPlace);
  return offerNumberCuts(features, count, firstPlace);
}

function markCut(threshold: usize): bool {
  store<f64>(threshold, bestCut);
  if (settings.randomCuts) return markRandomCut();
  return hasClasses() ? markClassCut(threshold) : markNumberCut(threshold);
}

/** Tries `maxFeatures` features, and more until one of them varies. */
function searchFeatures(samples: i32): void {
  const maxFeatures = settings.maxFeatures;
  // Of two numbers, the first cut leaves no error.
  const batch = !hasClasses() && samples === 2 ? 1 : LANES;
  for (let varies = false; canDraw() && (drawTotal < maxFeatures || !varies); ) {
    const firstPlace = drawTotal;
    const count = drawFeatures(max(1, min(batch, maxFeatures - drawTotal)));
    if (count === 0) continue;
    const varying = offerCuts(lastDrawn(count), count, firstPlace);
    varies = varies || varying !== 0;
    // Dropping features changes later draws, and with them the classifier that a seed gives.
    if (hasClasses()) continue;
    dropConstant(count, varying);
    if (-bestCost * TIE_RATIO >= nodeError) return;
  }
}

function addEntry(output: i32, value: f64): void {
  store<i32>(settings.outputs + entryTotal * 4, output);
  store<f64>(settings.values + entryTotal++ * 8, value);
}

function makeLeaf(node: i32, weight: f64): void {
  writeLeaf(settings.nodes, node, entryTotal, hasClasses() ? runCount : 1);
  store<f64>(settings.thresholds + node * 8, 0);
  if (!hasClasses()) addEntry(0, nodeMean);
  else for (let run = 0; run < runCount; run++) addEntry(runLabel(run), runWeight(run) / weight);
}

function bestGain(weight: f64): f64 {
  if (!hasClasses()) return weight * inRootUnit(-bestCost);
  moveAllRight(settings.sides);
  return max(0, totalCost(sideCosts(settings.sides)) - bestCost);
}

function makeSplit(node: i32, start: i32, count: i32, depth: i32): void {
  const hasMissing = markCut(settings.thresholds + node * 8);
  const left = partitionNode();
  if (sortsColumns() && maySplit(max(left, count - left), depth + 1)) divideColumns(left);
  // Where training saw no missing value, one follows the majority.
  const missingRight = hasMissing ? bestMissingRight : count - left >= left;
  writeSplit(settings.nodes, node, bestFeature, missingRight, false, nodeTotal);
  wait(nodeTotal + 1, start + left, count - left, depth + 1);
  wait(nodeTotal, start, left, depth + 1);
  nodeTotal += 2;
}

function maySplit(count: i32, depth: i32): bool {
  const fewest = max(settings.minSamplesSplit, 2 * settings.minSamplesLeaf);
  return count >= fewest && depth < settings.maxDepth;
}

/** Grows until about `cellBudget` cells have been read, and returns whether the tree is whole. */
export function grow(cellBudget: f64): bool {
  for (let cells: f64 = 0; waiting > 0 && cells < cellBudget; ) {
    const next = settings.stack + --waiting * WAITING_BYTES;
    const node = load<i32>(next);
    const start = load<i32>(next, 4);
    const count = load<i32>(next, 8);
    const depth = load<i32>(next, 12);
    openNode(start, count);
    const weight = hasClasses() ? findRuns() : findResiduals(node === 0);
    store<f64>(settings.covers + node * 8, weight);
    forgetBest();
    startDrawing(load<i32>(next, 16));
    if ((hasClasses() ? runCount > 1 : nodeError > 0) && maySplit(count, depth)) {
      if (!sortsColumns()) chooseTable(waiting);
      else if (node === 0) presortColumns();
      searchFeatures(count);
      cells += f64(count) * f64(drawTotal);
    }
    if (bestFeature < 0) {
      makeLeaf(node, weight);
      continue;
    }
    const gain = settings.gains + bestFeature * 8;
    store<f64>(gain, load<f64>(gain) + bestGain(weight));
    makeSplit(node, start, count, depth);
  }
  return waiting === 0;
}

export function nodeCount(): i32 {
  return nodeTotal;
}

export function entryCount(): i32 {
  return entryTotal;
}
