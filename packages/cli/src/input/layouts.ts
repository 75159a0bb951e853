// Which of a model's columns are which, where values have no names.
import type { Table } from "@sepal/datasets";
import { type Column, type ColumnSchema, SepalError } from "@sepal/linalg";
import type { Predictor } from "@sepal/models";
import { featureList } from "../render/feature-list.js";
import { count } from "../terminal/output.js";

/** A column of these cannot be one of numbers. */
const TELLING_KINDS = ["string", "date"];

/** All that a model was fitted on, or only what it uses. */
export function layoutsOf(model: Predictor): (readonly ColumnSchema[])[] {
  const { columns } = model.schema;
  const used = new Set(model.usedColumns);
  return [columns, columns.filter(({ name }) => used.has(name))];
}

/** Of one column too many, the one that holds the target, or without which text and numbers line up. */
function spareColumn(
  layout: readonly ColumnSchema[],
  columns: readonly Column[],
  holdsTarget: (column: Column) => boolean,
): number | undefined {
  const linesUpWithout = (col: number): boolean =>
    columns
      .toSpliced(col, 1)
      .every(
        ({ kind }, j) =>
          !TELLING_KINDS.includes(kind) || ["string", kind].includes(layout[j].kind ?? kind),
      );
  const possible = [...columns.keys()].filter(linesUpWithout);
  if (possible.length === 1) return possible[0];
  const targets = possible.filter((col) => holdsTarget(columns[col]));
  // The last column is where the target is by default.
  return targets.length === 1 ? targets[0] : targets.find((col) => col === columns.length - 1);
}

/** The file's name for each column of the model that it has, by their order. */
export function matchByPosition(
  model: Predictor,
  { columns, columnNames }: Table,
  holdsTarget: (column: Column) => boolean,
): Map<string, string> {
  for (const layout of layoutsOf(model)) {
    const names = layout.map(({ name }) => name);
    const paired = (found: readonly string[]): Map<string, string> =>
      new Map(names.map((name, j) => [name, found[j]]));
    if (columns.length === names.length) return paired(columnNames);
    // The file may be laid out as the one that the model learnt from.
    if (names.every((name) => columnNames.includes(name))) return paired(names);
    const spare =
      columns.length === names.length + 1 ? spareColumn(layout, columns, holdsTarget) : undefined;
    if (spare !== undefined) return paired(columnNames.toSpliced(spare, 1));
  }
  const { usedColumns } = model;
  throw new SepalError(
    "shape-mismatch",
    `The file has ${count(columns.length, "column")}, which cannot be matched by name, and the model takes ${usedColumns.length}: ${featureList(usedColumns)}. Give just those, in that order, or name them in a header.`,
  );
}
