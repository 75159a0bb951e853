// The user's own table, as the flags describe it.

import { Table, type Value } from "@sepal/datasets";
import {
  findIdColumns,
  type LeftOut,
  type Problem,
  toProblem,
  withholdAddresses,
} from "@sepal/eval";
import {
  type Column,
  columnFromCells,
  type Frame,
  looseName,
  SepalError,
  show,
  showList,
} from "@sepal/linalg";
import { autoPrepare, type Label } from "@sepal/models";
import { pick } from "@sepal/models/internal";
import type { SplitFlags } from "../../flags/shared.js";
import { withFlags } from "../../flags/spelling.js";
import { hasAddress } from "../addresses.js";
import type { Source } from "../report.js";
import { findPositive, twoClasses } from "./classes.js";
import type { ReportInput } from "./input.js";
import { protocolBySize } from "./protocol.js";

export interface TableFlags extends SplitFlags {
  readonly target: string;
  readonly positive?: string;
  readonly id?: string;
  readonly drop?: readonly string[];
  readonly dropRow?: readonly string[];
}

const REASONS: Record<keyof LeftOut, string> = {
  dropped: "named by --drop",
  ids: "names the rows",
  empty: "has no value",
  groups: "groups the rows",
  labelCopies: "the label in other words",
  addresses: "holds e-mail addresses",
};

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

/** A stray address among other text would be saved with the model, as a category. */
function withoutStrayAddresses(column: Column): Column {
  if (!column.categories?.some(hasAddress)) return column;
  const texts = column.categories.map(withholdAddresses);
  const { name, values } = column;
  return { ...column, ...columnFromCells(name, values.length, (row) => texts[values[row]]) };
}

/** The problem in the rows that are kept, with row indices in the whole table. */
function problemIn(table: Table, rows: readonly number[], flags: TableFlags): Problem {
  const { target, id, drop = [], use, time } = flags;
  const kept = rows.length < table.rowCount ? table.take(rows) : table;
  const named = id === undefined ? [] : kept.select(id).columns[0].values.filter(Number.isFinite);
  const groups = flags.groups ?? (new Set(named).size < named.length ? id : undefined);
  const problem = toProblem(kept, {
    target,
    use,
    time,
    groups,
    drop: id === undefined ? drop : [...drop, id],
  });
  if (problem.task === "classification")
    return { ...problem, rows: pick(rows, problem.rows), totals: pick(rows, problem.totals) };
  throw new SepalError(
    "invalid-input",
    `The report needs a label with two values, but ${show(problem.target)} is a number. To predict a number, use sepal train or sepal compare.`,
  );
}

export function tableInput(table: Table, source: Source, flags: TableFlags): ReportInput {
  const id = idColumn(table, flags);
  if (id === table.select(flags.target).columnNames[0]) {
    throw new SepalError("invalid-option", `--id and --target both name ${show(id)}.`);
  }
  const ids = idsOf(table, id);
  const rows = keptRows(ids, flags.dropRow ?? [], id);
  const problem = problemIn(table, rows, flags);
  const { target } = problem;
  const classes = twoClasses(problem.y, target);
  const positive = findPositive(classes, target, flags.positive);
  const labels = new Array<Label | null>(table.rowCount).fill(null);
  for (const [at, row] of problem.rows.entries()) labels[row] = problem.y[at];

  const leftOut = new Map(findUseless(problem.X).map((name) => [name, "too few values recur"]));
  for (const [key, reason] of Object.entries(REASONS)) {
    for (const name of problem.leftOut[key as keyof LeftOut]) leftOut.set(name, reason);
  }
  if (id !== undefined && leftOut.has(id)) leftOut.set(id, REASONS.ids);
  const features = problem.X.columns.map(({ name }) => name).filter((name) => !leftOut.has(name));
  const asked = (flags.use ?? []).map((name) => table.select(name).columnNames[0]);
  const columns = table.columns.map((column) =>
    features.includes(column.name) && !asked.includes(column.name)
      ? withoutStrayAddresses(column)
      : column,
  );
  const notes = [...table.warningParts, ...problem.notes].map(withFlags);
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
    table: new Table({ rowCount: table.rowCount, columns }),
    problem,
    names: ids.map((name, row) => (id && name && !hasAddress(name) ? name : `Row ${row + 1}`)),
    labels,
    rows: rows.filter((row) => !problem.totals.includes(row)),
    features,
    leftOut,
    sums: {},
    notes,
    scatter: null,
    metric: "f1",
    protocol: protocolBySize,
  };
}
