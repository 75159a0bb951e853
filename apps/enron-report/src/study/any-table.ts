// A study of the user's own table, from the flags that describe it.
import type { Table, Value } from "@sepal/datasets";
import { findIdColumns } from "@sepal/eval";
import { count, labelsIn, toProblem } from "@sepal/eval/cli";
import { looseName, SepalError, show, showList } from "@sepal/linalg";
import type { Label } from "@sepal/models";
import { hasAddress } from "../addresses.js";
import type { Source } from "../report.js";
import { MIN_CLASS_ROWS, protocolBySize } from "./protocol-by-size.js";
import type { Study } from "./study.js";

export interface TableFlags {
  readonly target: string;
  readonly positive?: string;
  readonly id?: string;
  readonly drop?: readonly string[];
  readonly dropRow?: readonly string[];
}

/** Labels that mean "this is one of them", and their opposites. */
const YES = ["true", "1", "yes", "y", "positive"];
const NO = ["false", "0", "no", "n", "negative", "-1"];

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

/** The two classes, the rarer first. */
function twoClasses(y: readonly Label[], target: string): [Label, Label] {
  const sizes = new Map<Label, number>();
  for (const label of y) sizes.set(label, (sizes.get(label) ?? 0) + 1);
  const classes = [...sizes].sort(([a, aRows], [b, bRows]) => aRows - bRows || (a < b ? 1 : -1));
  if (classes.length !== 2) {
    const list = showList(classes, ([label, rows]) => `${show(label)} (${count(rows, "row")})`);
    throw new SepalError(
      "invalid-input",
      `The report needs a label with two values, but ${show(target)} has ${classes.length}: ${list}. Remove stray rows with --drop-row, or use iris-cli for more classes.`,
    );
  }
  const [[rare, rows], [common]] = classes;
  if (rows < MIN_CLASS_ROWS) {
    throw new SepalError(
      "invalid-input",
      `${show(target)} is ${show(rare)} in only ${count(rows, "row")}. It takes at least ${MIN_CLASS_ROWS} of each class to learn from some and test on others.`,
    );
  }
  return [rare, common];
}

function findPositive(classes: readonly Label[], target: string, named?: string): Label {
  const among = (words: readonly string[]): Label | undefined =>
    classes.find((label) => words.includes(looseName(String(label))));
  if (named === undefined) return among(YES) ?? classes[0];
  const word = looseName(named);
  // A reader turns "True" and "1.0" into values that are spelt otherwise.
  const synonyms = [YES, NO].find((words) => words.includes(word)) ?? [];
  const found =
    among([word]) ??
    classes.find((label) => label === Number(word || Number.NaN)) ??
    among(synonyms);
  if (found !== undefined) return found;
  throw new SepalError(
    "invalid-option",
    `--positive is ${show(named)}, but the values of ${show(target)} are ${showList(classes)}.`,
  );
}

/** `--id`, or else a column that identifies rows: for choice, one of text with no addresses. */
function idColumn(table: Table, { id, target }: TableFlags): string | undefined {
  if (id !== undefined) return table.select(id).columnNames[0];
  const found = table.select(...findIdColumns(table, { target })).columns;
  const usable = found.filter(({ categories }) => !categories?.some(hasAddress));
  return (usable.find(({ kind }) => kind === "string") ?? usable[0] ?? found[0])?.name;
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

  const leftOut = new Map<string, string>();
  for (const name of problem.leftOut.dropped) leftOut.set(name, "named by --drop");
  for (const name of problem.leftOut.ids) leftOut.set(name, "names the rows");
  const spellings = table.select(target).take(problem.rows.map((row) => rows[row]));
  const notes = [...table.warnings, ...labelsIn(spellings.columns[0]).notes];
  if (id !== undefined) leftOut.set(id, "names the rows");
  if (flags.positive === undefined) {
    notes.push(
      `The report looks for ${show(positive)} in ${show(target)}. --positive names the other value.`,
    );
  }
  const described = `with ${target} = ${positive}`;
  return {
    about: {
      title: `Finding ${target} = ${positive} in ${source.file}`,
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
    features: problem.X.columns.map(({ name }) => name),
    leftOut,
    sums: {},
    notes,
    scatter: null,
    metric: "f1",
    protocol: protocolBySize,
    replay: null,
  };
}
