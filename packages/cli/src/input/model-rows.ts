// Reads a file for a saved model: its columns, under its names and of its kinds.
import { type ReadOptions, Table } from "@sepal/datasets";
import { readTable } from "@sepal/datasets/node";
import { type Column, findColumns, looseName, SepalError, show, showList } from "@sepal/linalg";
import type { InputColumn, Model } from "@sepal/models";
import type { PredictFlags } from "../flags/flags.js";
import { bareName } from "../flags/model-names.js";
import { readOptionsOf } from "../flags/read-flags.js";
import type { Preset } from "../preset.js";
import { featureList } from "../render/feature-list.js";
import { count } from "../terminal/output.js";
import { holdsClasses } from "./known-labels.js";
import { openSource } from "./source.js";
import { checkFinite } from "./to-problem.js";

/** What the reader calls the columns of a file that has no header. */
const READERS_NAME = /^column\d+$/;
/** What the library calls those of a matrix. */
const isLibrarysName = (name: string, col: number): boolean => name === `x${col}`;

interface ModelRows {
  /** The model's columns. Its `warnings` say what was inferred. */
  readonly X: Table;
  /** All that was read, under the file's own names. */
  readonly file: Table;
  /** Those of its columns that are not the model's. */
  readonly others: Column[];
}

export function kindsOf(columns: readonly InputColumn[]): ReadOptions["kinds"] {
  return Object.fromEntries(columns.map(({ name, kind }) => [name, kind]));
}

/** Of one column too many, the one that holds labels, or without which text and numbers line up. */
function spareColumn(model: Model, columns: readonly Column[]): number | undefined {
  const linesUpWithout = (col: number): boolean =>
    columns
      .toSpliced(col, 1)
      .every(({ kind }, j) => kind !== "string" || model.columns[j].kind === "string");
  const possible = [...columns.keys()].filter(linesUpWithout);
  if (possible.length === 1) return possible[0];
  const labels = possible.filter((col) => holdsClasses(model, columns[col]));
  // The last column is where labels are by default.
  return labels.length === 1 ? labels[0] : labels.find((col) => col === columns.length - 1);
}

function byPosition(model: Model, { columns, columnNames }: Table): number[] {
  const names = model.columns.map(({ name }) => name);
  const all = [...columns.keys()];
  if (all.length === names.length) return all;
  // The file may be laid out as the one that the model learnt from.
  if (names.every((name) => columnNames.includes(name))) return findColumns(columnNames, names);
  const spare = all.length === names.length + 1 ? spareColumn(model, columns) : undefined;
  if (spare !== undefined) return all.toSpliced(spare, 1);
  throw new SepalError(
    "shape-mismatch",
    `The file has ${count(all.length, "column")}, which cannot be matched by name, and the model takes ${names.length}: ${featureList(names)}. Give just those, in that order, or name them in a header.`,
  );
}

function spelling(name: string, aliases: readonly string[], { columnNames }: Table): string {
  const spellings = [name, ...aliases].map(bareName);
  return columnNames.find((found) => spellings.includes(bareName(found))) ?? name;
}

function lacking(names: readonly string[], { columnNames }: Table): string[] {
  const present = new Set(columnNames.map(looseName));
  return names.filter((name) => !present.has(looseName(name)));
}

function byName(names: readonly string[], table: Table): number[] {
  const absent = lacking(names, table);
  if (absent.length === 0) return findColumns(table.columnNames, names);
  const remedy =
    absent.length === names.length
      ? `Its header starts with ${show(table.columnNames[0])}. Use --no-header if that is data.`
      : "Add what is missing. Cells may be empty.";
  throw new SepalError(
    "missing-column",
    `The file lacks ${count(absent.length, "column")} that the model needs: ${showList(absent)}. ${remedy}`,
  );
}

/**
 * Reads `--data` or standard input. Of the columns that the model has no use for, those in `extras`
 * are read as text. Without `extras`, all are read.
 */
export async function readModelRows(
  model: Model,
  flags: PredictFlags,
  preset: Preset,
  extras?: readonly string[],
): Promise<ModelRows> {
  const source = await openSource(flags.data);
  const options = readOptionsOf(flags);
  const names = model.columns.map(({ name }) => name);
  const hadNoHeader = names.every((name) => READERS_NAME.test(name));
  const isUnnamed = hadNoHeader || names.every(isLibrarysName);
  const aliases = flags.load === undefined ? preset.saved?.aliases : undefined;
  const texts = (extras ?? []).map((name): InputColumn => ({ name, kind: "string" }));
  const read = (known: readonly InputColumn[], more?: ReadOptions): Promise<Table> =>
    readTable(source, {
      ...options,
      ...more,
      kinds: { ...kindsOf([...texts, ...known]), ...options.kinds },
    });

  const columns = extras && !isUnnamed && !aliases ? [...names, ...extras] : undefined;
  let table = await read(hadNoHeader ? [] : model.columns, { columns });
  const hasNames = table.hasHeader && (!isUnnamed || lacking(names, table).length < names.length);
  const positions = hasNames
    ? byName(aliases ? names.map((name) => spelling(name, aliases(name), table)) : names, table)
    : byPosition(model, table);
  const found = positions.map((col, j) => ({ ...model.columns[j], name: table.columnNames[col] }));
  if (found.some(({ kind }, j) => kind !== table.columns[positions[j]].kind)) {
    // Only now is it known which column is which, and so that 007 is a code and not a number.
    table = await read(found, table.hasHeader ? { columns } : { header: false });
  }
  const features = positions.map((col, j) => ({ ...table.columns[col], name: names[j] }));
  checkFinite(features);
  const absent = lacking(extras ?? [], table);
  if (absent.length > 0) {
    throw new SepalError("missing-column", `The file has no column ${showList(absent)}.`);
  }
  const taken = `Columns are taken in the model's order: ${featureList(names)}.`;
  const warnings =
    hasNames || (hadNoHeader && !table.hasHeader) ? table.warnings : [...table.warnings, taken];
  return {
    X: new Table({ rowCount: table.rowCount, columns: features }, { warnings }),
    file: table,
    others: table.columns.filter((_, col) => !positions.includes(col)),
  };
}
