// The user's own table, as the flags describe it.

import { Table } from "@sepal/datasets";
import { type LeftOut, type Problem, toProblem, withholdAddresses } from "@sepal/eval";
import {
  type Column,
  columnFromCells,
  type Frame,
  SepalError,
  show,
  showList,
} from "@sepal/linalg";
import { autoPrepare, type Label, type TaskName } from "@sepal/models";
import { pick } from "@sepal/models/internal";
import type { SplitFlags } from "../../flags/shared.js";
import { withFlags } from "../../flags/spelling.js";
import { hasAddress } from "../addresses.js";
import { assessAutomatic } from "../models/automatic.js";
import type { About, Provenance } from "../report.js";
import { checkClassSize, classesToFind } from "./classes.js";
import type { ReportInput } from "./input.js";
import {
  aboutOf,
  DROPPED_ROW,
  idColumn,
  idsOf,
  keptRows,
  type NamingFlags,
  namesOf,
} from "./naming.js";

export interface TableFlags extends SplitFlags, NamingFlags {
  readonly task?: TaskName;
  readonly positive?: string;
  readonly dropRow?: readonly string[];
}

const REASONS: Record<keyof LeftOut, string> = {
  dropped: "named by --drop",
  ids: "an id or a name",
  empty: "has no value",
  groups: "groups the rows",
  labelCopies: "the label in other words",
  addresses: "holds e-mail addresses",
};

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
  const { target, task, id, drop = [], use, time } = flags;
  const kept = rows.length < table.rowCount ? table.take(rows) : table;
  const named = id === undefined ? [] : kept.select(id).columns[0].values.filter(Number.isFinite);
  const groups = flags.groups ?? (new Set(named).size < named.length ? id : undefined);
  const problem = toProblem(kept, {
    target,
    task,
    use,
    time,
    groups,
    drop: id === undefined ? drop : [...drop, id],
  });
  return { ...problem, rows: pick(rows, problem.rows), totals: pick(rows, problem.totals) };
}

function soughtIn(
  { task, y, target }: Problem,
  named?: string,
): Pick<About, "positive" | "negative"> {
  if (task === "regression") {
    if (named === undefined) return { positive: null, negative: null };
    throw new SepalError(
      "invalid-option",
      `--positive names a class, but ${show(target)} is a number. Add --task classification if its values are classes.`,
    );
  }
  const sought = classesToFind(y, target, named);
  for (const label of Object.values(sought)) if (label !== null) checkClassSize(y, target, label);
  return sought;
}

export function tableInput(table: Table, source: Provenance, flags: TableFlags): ReportInput {
  const id = idColumn(table, flags);
  if (id === table.select(flags.target).columnNames[0]) {
    throw new SepalError("invalid-option", `--id and --target both name ${show(id)}.`);
  }
  const ids = idsOf(table, id);
  const rows = keptRows(ids, flags.dropRow ?? [], id);
  const problem = problemIn(table, rows, flags);
  const { target } = problem;
  const sought = soughtIn(problem, flags.positive);
  const labels = new Array<Label | null>(table.rowCount).fill(null);
  for (const [at, row] of problem.rows.entries()) labels[row] = problem.y[at];

  const leftOut = new Map(
    findUseless(problem.X).map((name) => [name, "too few values recur to learn from"]),
  );
  for (const [key, reason] of Object.entries(REASONS)) {
    for (const name of problem.leftOut[key as keyof LeftOut]) leftOut.set(name, reason);
  }
  if (id !== undefined && leftOut.has(id)) leftOut.set(id, REASONS.ids);
  const features = problem.X.columns.map(({ name }) => name).filter((name) => !leftOut.has(name));
  const asked = (flags.use ?? []).map((name) => table.select(name).columnNames[0]);
  const columns = table.columns.map((column) =>
    column.name !== target && !leftOut.has(column.name) && !asked.includes(column.name)
      ? withoutStrayAddresses(column)
      : column,
  );
  const notes = [...table.warningParts, ...problem.notes].map(withFlags);
  if (sought.positive !== null && flags.positive === undefined) {
    notes.push(
      `The report looks for ${show(sought.positive)} in ${show(target)}. To look for another value, use --positive.`,
    );
  }
  const removed = new Map([...ids.keys()].map((row) => [row, DROPPED_ROW]));
  for (const row of rows) removed.delete(row);
  for (const row of problem.totals) removed.set(row, "the total of other rows");
  const groups = problem.groups && new Int32Array(table.rowCount);
  for (const [at, group] of problem.groups?.entries() ?? [])
    if (groups) groups[problem.rows[at]] = group;
  const unit = table.select(target).columns[0].notation?.unit;
  const input: ReportInput = {
    about: aboutOf(source.file, { target, unit, ...sought }),
    source,
    table: new Table({ rowCount: table.rowCount, columns }),
    names: namesOf(ids, id),
    labels,
    rows: rows.filter((row) => !removed.has(row)),
    removed,
    groups,
    features,
    leftOut,
    sums: {},
    notes,
    scatter: null,
    assess: (settings) => assessAutomatic(input, problem, settings),
  };
  return input;
}
