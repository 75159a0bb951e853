// A study of the user's own table, from the flags that describe it.

import { labelsIn, toProblem } from "@sepal/cli";
import type { Table, Value } from "@sepal/datasets";
import { findIdColumns } from "@sepal/eval";
import { type Frame, looseName, SepalError, show, showList } from "@sepal/linalg";
import { autoPrepare, type Label } from "@sepal/models";
import { hasAddress } from "../addresses.js";
import type { Source } from "../report.js";
import { findPositive, twoClasses } from "./classes.js";
import { protocolBySize } from "./protocol-by-size.js";
import type { Study } from "./study.js";

export interface TableFlags {
  readonly target: string;
  readonly positive?: string;
  readonly id?: string;
  readonly drop?: readonly string[];
  readonly dropRow?: readonly string[];
}

export function spell(value: Value): string {
  if (value instanceof Date) return value.toISOString().replace("T00:00:00.000Z", "");
  return String(value ?? "");
}

/** Each row's id as the file has it, or its number from 1. */
function idsOf(table: Table, column: string | undefined): string[] {
  if (column !== undefined) return table.column(column).map(spell);
  return Array.from({ length: table.rowCount }, (_, row) => String(row + 1));
}

function keptRows(ids: readonly string[], dropRow: readonly string[], column?: string): number[] {
  const loose = ids.map(looseName);
  const unknown = dropRow.find((id) => !loose.includes(looseName(id)));
  if (unknown !== undefined) {
    const where =
      column === undefined
        ? `Rows go by their number, from 1 to ${ids.length}, unless --id names a column of ids.`
        : `No row has that in column ${show(column)}. --id names another column.`;
    throw new SepalError("invalid-option", `--drop-row ${show(unknown)} matches no row. ${where}`);
  }
  const dropped = new Set(dropRow.map(looseName));
  return [...ids.keys()].filter((row) => !dropped.has(loose[row]));
}

/** `--id`, or else a column that identifies rows: for choice, one of text with no addresses. */
function idColumn(table: Table, { id, target, drop = [] }: TableFlags): string | undefined {
  if (id !== undefined) return table.select(id).columnNames[0];
  // A column may have been dropped to keep its names out of the report.
  const dropped = drop.map((name) => table.select(name).columnNames[0]);
  const ids = findIdColumns(table, { target }).filter((name) => !dropped.includes(name));
  const found = table.select(...ids).columns;
  const usable = found.filter(({ categories }) => !categories?.some(hasAddress));
  return (usable.find(({ kind }) => kind === "string") ?? usable[0] ?? found[0])?.name;
}

/** The columns in which no value recurs often enough to learn from. Some other must remain. */
function findUseless(X: Frame): string[] {
  const { dropped } = autoPrepare().fit(X);
  if (dropped.length < X.columns.length) return dropped;
  throw new SepalError(
    "invalid-input",
    `There is nothing to learn from: no value recurs often enough in ${showList(dropped)}.`,
  );
}

export function tableStudy(table: Table, source: Source, flags: TableFlags): Study {
  const { drop = [], dropRow = [] } = flags;
  const id = idColumn(table, flags);
  if (id === table.select(flags.target).columnNames[0]) {
    throw new SepalError("invalid-option", `--id and --target both name ${show(id)}.`);
  }
  const ids = idsOf(table, id);
  const rows = keptRows(ids, dropRow, id);
  const problem = toProblem(dropRow.length > 0 ? table.take(rows) : table, {
    target: flags.target,
    drop: id === undefined ? drop : [...drop, id],
  });
  const { target } = problem;
  const classes = twoClasses(problem.y, target);
  const positive = findPositive(classes, target, flags.positive);
  const labels = new Array<Label | null>(table.rowCount).fill(null);
  for (const [at, row] of problem.rows.entries()) labels[rows[row]] = problem.y[at];

  const offered = problem.X.columns.map(({ name }) => name);
  const leftOut = new Map(findUseless(problem.X).map((name) => [name, "too few values recur"]));
  for (const name of problem.leftOut.dropped) leftOut.set(name, "named by --drop");
  for (const name of problem.leftOut.ids) leftOut.set(name, "names the rows");
  for (const name of problem.leftOut.empty) leftOut.set(name, "has no value");
  if (id !== undefined) leftOut.set(id, "names the rows");
  const spellings = table.select(target).take(problem.rows.map((row) => rows[row]));
  const notes = [...table.warnings, ...labelsIn(spellings.columns[0]).notes];
  if (flags.positive === undefined) {
    notes.push(
      `The report looks for ${show(positive)} in ${show(target)}. To look for the other value, use --positive.`,
    );
  }
  const described = `with ${target} = ${positive}`;
  return {
    about: {
      title: `Finding ${target} = ${positive} in ${source.file}`,
      rankingTitle: "Which rows to look at first",
      isFictional: false,
      rowNoun: ["row", "rows"],
      positiveNoun: [`row ${described}`, `rows ${described}`],
      target,
      positive,
      negative: classes[1 - classes.indexOf(positive)],
    },
    source,
    table,
    names: ids.map((name, row) => (id && name && !hasAddress(name) ? name : `Row ${row + 1}`)),
    labels,
    rows,
    features: offered.filter((name) => !leftOut.has(name)),
    leftOut,
    sums: {},
    notes,
    scatter: null,
    metric: "f1",
    protocol: protocolBySize,
    replay: null,
  };
}
