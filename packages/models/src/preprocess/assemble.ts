import { checkTableSize } from "@sepal/linalg";
import type { FeatureColumn, Features } from "../data/features.js";

/** Some adjacent columns of a transformer's output. */
export interface Part {
  readonly columns: readonly FeatureColumn[];
  readonly mayHaveMissing?: boolean;
  /** Fills rows [start, end) of zeros. Row r of this part begins at `target[r * width + offset]`. */
  write(target: Float64Array, width: number, offset: number, start: number, end: number): void;
}

/** Every part writes this many rows before any goes on, so that they stay in the cache. */
const ROW_BLOCK = 128;

/** Some columns as they are: by default, all. */
export function copyOf(
  { cols, data, columns, mayHaveMissing }: Features,
  selected: ArrayLike<number> = [...columns.keys()],
): Part {
  return {
    columns: Array.from(selected, (col) => columns[col]),
    mayHaveMissing,
    write(target, width, offset, start, end) {
      for (let row = start; row < end; row++) {
        for (let i = 0; i < selected.length; i++) {
          target[row * width + offset + i] = data[row * cols + selected[i]];
        }
      }
    },
  };
}

function withDistinctNames(columns: readonly FeatureColumn[]): FeatureColumn[] {
  const taken = new Set<string>();
  return columns.map((column) => {
    let { name } = column;
    for (let copy = 2; taken.has(name); copy++) name = `${column.name} (${copy})`;
    taken.add(name);
    return name === column.name ? column : { origin: column.name, ...column, name };
  });
}

/** The fitted states whose outputs have distinct names. Finding that out takes longer than one row does. */
const needNoRenaming = new WeakSet<object>();

function columnsOf(parts: readonly Part[], state?: object): FeatureColumn[] {
  const columns: FeatureColumn[] = [];
  for (const part of parts) for (const column of part.columns) columns.push(column);
  if (state && needNoRenaming.has(state)) return columns;
  const distinct = withDistinctNames(columns);
  if (state && distinct.every((column, col) => column === columns[col])) needNoRenaming.add(state);
  return distinct;
}

/**
 * Puts parts side by side, in one array that is allocated once. `subject` is what a refusal names,
 * and `state` is what the parts were made from.
 */
export function assemble(
  source: Features,
  parts: readonly Part[],
  subject: string,
  state?: object,
): Features {
  const { rows } = source;
  const columns = columnsOf(parts, state);
  const cols = columns.length;
  checkTableSize(rows, cols, subject);
  const data = new Float64Array(rows * cols);
  for (let start = 0; start < rows; start += ROW_BLOCK) {
    let offset = 0;
    for (const part of parts) {
      part.write(data, cols, offset, start, Math.min(rows, start + ROW_BLOCK));
      offset += part.columns.length;
    }
  }
  return {
    ...source,
    cols,
    data,
    columns,
    mayHaveMissing: parts.some((part) => part.mayHaveMissing),
  };
}
