// The other models, for one row.
import { classAt, drawFor } from "../../baseline/baseline.js";
import type { State as BayesState } from "../../bayes/distributions.js";
import { posteriors } from "../../bayes/gaussian-nb.js";
import type { PredictionInterval } from "../../contract/estimator-definition.js";
import type { InputColumn } from "../../data/schema.js";
import { safeLog } from "../../ensemble/ada-boost-votes.js";
import { averageInto, voteInto } from "../../neighbors/k-neighbors.js";
import {
  batchWeigher,
  type KNeighborsOptions,
  type NeighborVisitor,
} from "../../neighbors/nearest-rows.js";
import { applyCalibration, type CalibrationMap } from "../../stacked/calibration-map.js";
import { intervalAround } from "../../stacked/conformal.js";
import { featuresOf, type RowCell } from "../../tasks/answer/read-row.js";

import { decideAtThreshold } from "../../tasks/positive-class.js";
import { asRow, type Outputs, type Stage, toList } from "./stage.js";

/** The index of the class that some probabilities lead to. */
export type Decide = (probabilities: readonly number[]) => number;

export type IntervalOf = (cells: readonly RowCell[], value: number) => PredictionInterval;

export const likeliest: Decide = (probabilities) =>
  probabilities.indexOf(Math.max(...probabilities));

export function atThreshold(positive: number, threshold: number): Decide {
  return (probabilities) => decideAtThreshold(asRow(probabilities), positive, threshold)[0];
}

export function drawnClass(
  priors: Float64Array,
  seed: number,
  columns: readonly InputColumn[],
): Outputs {
  return (cells) => {
    const chosen = classAt(priors, drawFor(featuresOf(cells, columns), 0, seed));
    return Array.from(priors, (_, code) => Number(code === chosen));
  };
}

export function naiveBayes(state: BayesState): Stage {
  return (cells) => toList(posteriors(state, asRow(cells)).data);
}

/** A plain version of the search kernel. Of equally near rows, the earlier comes first. */
function visitNearest(
  rows: Float64Array,
  options: Required<KNeighborsOptions>,
  cells: readonly number[],
  visit: NeighborVisitor,
): void {
  const nearest = new Int32Array(options.nNeighbors);
  const reduced = new Float64Array(nearest.length);
  const isManhattan = options.metric === "manhattan";
  for (let row = 0, at = 0; at < rows.length; row++) {
    let distance = 0;
    for (let col = 0; col < cells.length; col++) {
      const difference = cells[col] - rows[at++];
      distance += isManhattan ? Math.abs(difference) : difference * difference;
    }
    let place = Math.min(row, nearest.length);
    while (place > 0 && distance < reduced[place - 1]) place--;
    if (place === nearest.length) continue;
    nearest.copyWithin(place + 1, place)[place] = row;
    reduced.copyWithin(place + 1, place)[place] = distance;
  }
  batchWeigher(options, visit)(0, nearest, reduced);
}

export function neighborVotes(
  rows: Float64Array,
  options: Required<KNeighborsOptions>,
  labels: Int32Array,
  classCount: number,
): Stage {
  return (cells) => {
    const votes = new Float64Array(classCount);
    visitNearest(rows, options, cells, voteInto(votes, classCount, labels));
    return toList(votes);
  };
}

export function neighborMean(
  rows: Float64Array,
  options: Required<KNeighborsOptions>,
  targets: Float64Array,
): Stage {
  return (cells) => {
    const mean = new Float64Array(1);
    visitNearest(rows, options, cells, averageInto(mean, targets));
    return toList(mean);
  };
}

export function weightedSum(
  width: number,
  ...members: [weight: number, outputs: Outputs][]
): Outputs {
  return (cells) => {
    const sums = new Array<number>(width).fill(0);
    for (const [weight, outputsOf] of members) {
      const outputs = outputsOf(cells);
      for (let at = 0; at < width; at++) sums[at] += weight * outputs[at];
    }
    return sums;
  };
}

/** `codes` has each class's index among those that a member saw, or -1. */
export function aligned(codes: readonly number[]): Stage {
  return (probabilities) => codes.map((code) => probabilities[code] ?? 0);
}

export function vote(decide: Decide): Stage {
  return (probabilities) => {
    const chosen = decide(probabilities);
    return probabilities.map((_, code) => Number(code === chosen));
  };
}

export const logVote: Stage = (probabilities) => probabilities.map(safeLog);

export function calibrated(map: CalibrationMap): Stage {
  return (probabilities) =>
    toList(applyCalibration(map, asRow(probabilities).data, probabilities.length));
}

export function intervals(
  score: number,
  errors: Parameters<typeof intervalAround>[3],
  spread: Outputs,
): IntervalOf {
  return (cells, value) => intervalAround(value, spread([...cells, value])[0], score, errors);
}
