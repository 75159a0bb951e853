// Transformers, for one row.
import { looseName } from "@sepal/linalg";
import { affineValues } from "../../preprocess/affine.js";
import { type Bounds, withinBounds } from "../../preprocess/clip-to-range.js";
import { intoRange } from "../../preprocess/min-max-scaler.js";
import { along, type Directions, standardScores } from "../../preprocess/project/directions.js";
import { rescale } from "../../preprocess/rescale.js";
import type { RowCell } from "../../tasks/answer/read-row.js";
import { asRow, type Stage, toList } from "./stage.js";

type Step = Stage<RowCell, RowCell>;

export function rescaled(centres: Float64Array, scales: Float64Array): Stage {
  return (cells) => toList(rescale(asRow(cells), centres, scales));
}

export function affine(scale: number, offset: number): Stage {
  return (cells) => toList(affineValues(cells, { scale, offset }));
}

export function minMaxScaled(
  state: Parameters<typeof intoRange>[1],
  options: Parameters<typeof intoRange>[2],
): Stage {
  return (cells) => toList(intoRange(asRow(cells), state, options));
}

export function clipped(bounds: Bounds): Stage {
  return (cells) => toList(withinBounds(cells, bounds));
}

export function signedLogs(cells: readonly number[]): number[] {
  return cells.map((value) => Math.sign(value) * Math.log1p(Math.abs(value)));
}

export function projected(state: Directions): Step {
  const scores = new Float64Array(state.cols.length);
  return (cells) => {
    standardScores(state, cells as number[], 0, scores);
    return [...cells, ...state.directions.map((direction) => along(direction, scores))];
  };
}

export function selected(cols: Int32Array): Step {
  return (cells) => Array.from(cols, (col) => cells[col]);
}

export function filled(fills: readonly RowCell[]): Step {
  return (cells) => cells.map((cell, col) => (Number.isNaN(cell) ? fills[col] : cell));
}

export function sideBySide(...branches: Step[]): Step {
  return (cells) => branches.flatMap((branch) => branch(cells));
}

/** Texts as some kinds learnt them in format version 1. */
export function lowerCased(cells: readonly RowCell[]): RowCell[] {
  return cells.map((cell) => (typeof cell === "string" ? looseName(cell) || Number.NaN : cell));
}
