// Puts each column into bins, which the training rows alone decide.
import { type MatrixData, type Random, sortedValues } from "@sepal/linalg";
import type { Warn } from "../contract/definition.js";
import { findFeatures } from "../data/features.js";
import type { Routine } from "../runtime/job.js";
import type { Team } from "../runtime/team.js";
import type { Workspace } from "./boost.wasm.js";
import { type CategoryBins, columnEncoder, learnCategories } from "./categories.js";
import { BINNING_ROWS, EDGE_SLOTS, type Layout } from "./layout.js";
import { directionsOf } from "./monotonic.js";
import type { BoostingOptions, Direction } from "./options.js";
import type { Samples } from "./sample.js";

/** In place of the count, for edges that are yet to be found. */
const UNKNOWN = -1;

/** Each has an entry for each column. */
export interface Binning {
  /** Between the column's values or, for categories, between their bins' numbers. */
  readonly edges: readonly Float64Array[];
  /** Null for an ordered column. */
  readonly categories: readonly (CategoryBins | null)[];
  readonly directions: readonly Direction[];
}

interface Context {
  readonly workspace: Workspace;
  readonly team: Pick<Team<"binColumn">, "run">;
  readonly layout: Layout;
  readonly samples: Samples;
  readonly classCount: number;
  readonly options: Required<BoostingOptions>;
  readonly random: Random;
  readonly warn: Warn;
}

/** Where a column of the open batch has its values and its edges. */
function slotOf(
  { f64 }: Workspace,
  { batch, settings }: Layout,
  col: number,
): { values: Float64Array; edges: Float64Array } {
  const values = batch.values / 8 + (col % batch.width) * settings.rows;
  const edges = batch.edges / 8 + (col % batch.width) * EDGE_SLOTS;
  return {
    values: f64.subarray(values, values + settings.rows),
    edges: f64.subarray(edges, edges + EDGE_SLOTS),
  };
}

/** The step for one column of the open batch, which any thread may run. */
export function binColumn(workspace: Workspace, layout: Layout, col: number): void {
  const { f64, exports } = workspace;
  const { values, edges } = slotOf(workspace, layout, col);
  const { trainingCount, shardCount } = layout.settings;
  const { batch } = layout;
  const edgesAt = edges.byteOffset + 8;
  if (edges[0] === UNKNOWN) {
    const count = Math.min(trainingCount, BINNING_ROWS);
    const at = batch.sorted + (col % shardCount) * count * 8;
    const room = f64.subarray(at / 8, at / 8 + count);
    if (count < trainingCount) exports.copyValuesAt(values.byteOffset, batch.someRows, count, at);
    const { length } = sortedValues(count < trainingCount ? room : values.subarray(0, count), room);
    edges[0] = exports.writeEdges(at, length, batch.maxBins, edgesAt);
  }
  exports.binColumn(col, values.byteOffset, edgesAt, edges[0]);
}

/** Copies neighbouring columns in one pass over the rows. In `target` they are `stride` apart. */
function copyColumns(
  { cols, data }: MatrixData,
  rows: Int32Array,
  first: number,
  count: number,
  target: Float64Array,
  stride: number,
): void {
  for (let place = 0; place < rows.length; place++) {
    const from = rows[place] * cols + first;
    for (let col = 0; col < count; col++) target[col * stride + place] = data[from + col];
  }
}

/** Turns a column's categories into the numbers of their bins. */
function encodeCategories(context: Context, col: number): CategoryBins {
  const { workspace, layout, samples, classCount, options, warn } = context;
  const { training, heldOut } = samples;
  const { trainingCount, heldOutStart, heldOutCount } = layout.settings;
  const { values, edges } = slotOf(workspace, layout, col);
  const known = values.subarray(0, trainingCount);
  const bins = learnCategories(training, col, known, classCount, options.maxBins, warn);
  columnEncoder(training.features, col, bins)(values, 0, trainingCount, 1);
  if (heldOutCount > 0)
    columnEncoder(heldOut.features, col, bins)(
      values,
      heldOutStart,
      heldOutStart + heldOutCount,
      1,
    );
  edges[0] = Math.max(0, bins.length - 1);
  for (let bin = 1; bin < bins.length; bin++) edges[bin] = bin + 0.5;
  return bins;
}

export function* binColumns(context: Context): Routine<Binning> {
  const { workspace, team, layout, samples, options, random } = context;
  const { cols, rows, trainingCount, heldOutStart, shardCount } = layout.settings;
  const { training, heldOut } = samples;
  const { batch } = layout;
  const { features } = training;
  const coded = new Set(findFeatures(features, options.categoricalFeatures));
  const categorical = features.columns.map(({ kind }, col) => kind === "string" || coded.has(col));
  const directions = directionsOf(features, options.monotonicCst, categorical);
  if (trainingCount > BINNING_ROWS)
    workspace.i32.set(
      random.permutation(trainingCount).subarray(0, BINNING_ROWS),
      batch.someRows / 4,
    );

  const edges: Float64Array[] = [];
  const categories: (CategoryBins | null)[] = [];
  const target = workspace.f64.subarray(batch.values / 8);
  for (let first = 0; first < cols; first += batch.width) {
    const count = Math.min(batch.width, cols - first);
    const end = first + count;
    copyColumns(features, training.rows, first, count, target, rows);
    copyColumns(heldOut.features, heldOut.rows, first, count, target.subarray(heldOutStart), rows);
    for (let col = first; col < end; col++) {
      yield;
      workspace.exports.describeColumn(col, categorical[col], directions[col]);
      slotOf(workspace, layout, col).edges[0] = UNKNOWN;
      categories.push(categorical[col] ? encodeCategories(context, col) : null);
    }
    for (let from = first; from < end; from += shardCount) {
      yield* team.run("binColumn", Math.min(end, from + shardCount), from);
      yield;
    }
    for (let col = first; col < end; col++) {
      const slots = slotOf(workspace, layout, col).edges;
      edges.push(slots.slice(1, 1 + slots[0]));
    }
  }
  return { edges, categories, directions };
}
