import { findIdColumns } from "@sepal/eval";
import { type Column, type Frame, findColumns, SepalError, show, showList } from "@sepal/linalg";
import type { Label } from "@sepal/models";
import { count } from "../terminal/output.js";
import { labelsIn } from "./labels.js";

/** So few distinct whole numbers are classes. */
const FEW_CLASSES = 20;
/** Or so few, in a table so short that they seldom repeat. */
const FEW_RARE_CLASSES = 5;

export interface ProblemOptions {
  /**
   * The column of classes.
   * @default the last
   */
  readonly target?: string;
  /**
   * Columns to leave out.
   * @default []
   */
  readonly drop?: readonly string[];
}

/** What there is to learn from a table. */
export interface Problem {
  /** The target's name as the table spells it. */
  readonly target: string;
  /** The features of the rows that have a label. */
  readonly X: Frame;
  readonly y: Label[];
  /** Those rows' indices in the table. */
  readonly rows: number[];
  /** The columns that are not features: those of `drop`, row numbers and ids, and those with no value. */
  readonly leftOut: {
    readonly dropped: string[];
    readonly ids: string[];
    readonly empty: string[];
  };
  /** All that was chosen, left out or merged, as sentences for the user. */
  readonly notes: string[];
}

/** Why labels cannot be classes, if they cannot. */
function whyNotClasses(y: readonly Label[]): string | undefined {
  const distinct = [...new Set(y)];
  const found = `${count(distinct.length, "different value")} in ${count(y.length, "row")}`;
  const seldomRepeat = distinct.length > y.length / 2;
  const isMany = distinct.length > (seldomRepeat ? FEW_RARE_CLASSES : FEW_CLASSES);
  if (distinct.length === 1) return `has one class only, ${show(y[0])}`;
  if (typeof y[0] !== "number") {
    return isMany && seldomRepeat ? `looks like an id or free text (${found})` : undefined;
  }
  const numbers = (distinct as number[]).sort((a, b) => a - b);
  // Many classes that are numbers are codes, which count up from 0 or 1. Measurements do not.
  const areCodes = numbers.every((code, index) => code === index + (numbers[0] === 0 ? 0 : 1));
  if (numbers.every(Number.isInteger) && (!isMany || (areCodes && !seldomRepeat))) return undefined;
  return `looks continuous (${found}, from ${numbers[0]} to ${numbers.at(-1)})`;
}

function checkClasses({ name, kind }: Column, y: readonly Label[], wasNamed: boolean): void {
  const reason = whyNotClasses(y);
  if (!reason) return;
  const subject = wasNamed ? `The target ${show(name)}` : `The last column, ${show(name)},`;
  const asText =
    kind === "number" && y.some((label) => label !== y[0])
      ? ` If these numbers are classes, use --kinds ${show(`${name}=string`)}.`
      : "";
  throw new SepalError(
    "invalid-input",
    `${subject} ${reason}, and a classifier needs classes to tell apart. Name the column of classes with --target.${asText}`,
  );
}

/** Refuses infinity, which no model takes, in terms of the file and its flags. */
export function checkFinite(columns: readonly Column[]): void {
  for (const { name, values } of columns) {
    const infinity = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY].find((end) =>
      values.includes(end),
    );
    if (infinity === undefined) continue;
    throw new SepalError(
      "invalid-input",
      `Column ${show(name)} has ${infinity} in row ${values.indexOf(infinity) + 1} of the data, and models need finite numbers. Correct it, or use --missing with its spelling, such as --missing inf, to make it a gap.`,
    );
  }
}

function keepRows(column: Column, rows: readonly number[]): Column {
  if (rows.length === column.values.length) return column;
  const values = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++) values[i] = column.values[rows[i]];
  return { ...column, values };
}

/** Divides a table into features and labels, as `--target` and `--drop` ask. */
export function toProblem(table: Frame, { target, drop = [] }: ProblemOptions = {}): Problem {
  if (table.rowCount === 0) throw new SepalError("invalid-input", "The file has no rows of data.");
  const names = table.columns.map(({ name }) => name);
  const find = (name: string): Column => table.columns[findColumns(names, [name])[0]];
  const dropped = new Set(drop.map(find));
  const kept = table.columns.filter((column) => !dropped.has(column));
  const labelled = target === undefined ? kept.at(-1) : find(target);
  if (!labelled || dropped.has(labelled)) {
    throw new SepalError("invalid-option", "--drop names the target, which cannot be left out.");
  }
  const { rows, y, notes } = labelsIn(labelled);
  checkClasses(labelled, y, target !== undefined);
  checkFinite(kept);

  const others = kept
    .filter((column) => column !== labelled)
    .map((column) => keepRows(column, rows));
  const ids = findIdColumns({ rowCount: rows.length, columns: others });
  // Such a column has no known kind, so a model that kept it could refuse a file that fills it in.
  const empty = others.filter(({ values }) => values.every(Number.isNaN)).map(({ name }) => name);
  const unused = new Set([...ids, ...empty]);
  const features = others.filter(({ name }) => !unused.has(name));
  const leftOut = { dropped: [...dropped].map(({ name }) => name), ids, empty };
  if (features.length === 0) {
    const andIds = ids.length > 0 ? ` and the ids in ${showList(ids)}` : "";
    const andEmpty = empty.length > 0 ? ` There is no value in ${showList(empty)}.` : "";
    throw new SepalError(
      "invalid-input",
      `No column is left to learn from, apart from the target ${show(labelled.name)}${andIds}.${andEmpty}`,
    );
  }
  if (target === undefined) {
    notes.unshift(`The target is the last column, ${show(labelled.name)}. --target names another.`);
  }
  if (dropped.size > 0) notes.push(`Left out by --drop: ${showList(leftOut.dropped)}.`);
  if (ids.length > 0) notes.push(`Left out as row numbers, names or ids: ${showList(ids)}.`);
  if (empty.length > 0) notes.push(`Left out as empty: ${showList(empty)}.`);
  const X = { rowCount: rows.length, columns: features };
  return { target: labelled.name, X, y, rows, leftOut, notes };
}
