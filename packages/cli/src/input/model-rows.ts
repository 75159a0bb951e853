// Reads a file for a saved model: its columns, under its names, as they were read in training.
import { type ReadOptions, Table } from "@sepal/datasets";
import { readTable } from "@sepal/datasets/node";
import { checkFinite } from "@sepal/eval";
import {
  type Column,
  type ColumnSchema,
  findColumns,
  looseColumnName,
  SepalError,
  show,
  showList,
} from "@sepal/linalg";
import { swapBehind } from "../monitor/drift.js";
import { featureList } from "../render/feature-list.js";
import { holdsTarget } from "../tasks/answers.js";
import { count } from "../terminal/output.js";
import { matchByPosition } from "./layouts.js";
import type { SavedModel } from "./saved-model.js";
import type { Source } from "./source.js";

/** What the reader calls the columns of a file that has no header. */
const READERS_NAME = /^column\d+$/;
/** What the library calls those of a matrix. */
const isLibrarysName = (name: string, col: number): boolean => name === `x${col}`;

export interface ModelRows {
  /** The model's columns. Its `warnings` say what was inferred. */
  readonly X: Table;
  /** All that was read, under the file's own names. */
  readonly file: Table;
  /** Those of its columns that the model was not fitted on. */
  readonly others: readonly Column[];
}

export function lacking(names: readonly string[], columns: readonly { name: string }[]): string[] {
  const present = new Set(columns.map(({ name }) => looseColumnName(name)));
  return names.filter((name) => !present.has(looseColumnName(name)));
}

export function checkHas({ columns }: Table, names: readonly string[]): void {
  const absent = lacking(names, columns);
  if (absent.length === 0) return;
  throw new SepalError("missing-column", `The file has no column ${showList(absent)}.`, {
    columns: absent,
  });
}

/** Letters and digits, so that `Sepal.Length` and `sepal_length` are one name. */
function bareName(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

/** The file's name for each column of the model that it has. */
function matchByName({ model, aliases }: SavedModel, file: Table): Map<string, string> {
  const { columns, columnNames } = file;
  const spellingOf = (name: string): string => {
    const spellings = aliases ? [name, ...aliases(name)].map(bareName) : [];
    return columnNames.find((found) => spellings.includes(bareName(found))) ?? name;
  };
  const known = model.schema.columns;
  const absent = new Set(
    lacking(
      known.map(({ name }) => spellingOf(name)),
      columns,
    ),
  );
  const needed = known
    .filter(
      ({ name, kind, unused, notation }) =>
        kind && !unused && !notation?.optional && absent.has(name),
    )
    .map(({ name }) => name);
  if (needed.length > 0) {
    const remedy =
      absent.size === known.length
        ? `Its header starts with ${show(columnNames[0])}. Use --no-header if that is data.`
        : "Add what is missing. Cells may be empty.";
    throw new SepalError(
      "missing-column",
      `The file lacks ${count(needed.length, "column")} that the model needs: ${showList(needed)}. ${remedy}`,
      { columns: needed },
    );
  }
  const names = known
    .filter(({ name, unused }) => !unused && !absent.has(name))
    .map(({ name }) => name);
  const positions = findColumns(columnNames, names.map(spellingOf));
  return new Map(names.map((name, j) => [name, columnNames[positions[j]]]));
}

function readLike(
  source: Source,
  columns: readonly ColumnSchema[],
  options: ReadOptions,
): Promise<Table> {
  return readTable(source, { ...options, like: { schema: { named: true, columns } } });
}

/** A file with no header is read as it comes, since `further` columns could be anywhere in it. */
async function readByName(
  source: Source,
  used: readonly ColumnSchema[],
  further: readonly ColumnSchema[],
  options: ReadOptions,
): Promise<Table> {
  const reading = readLike(source, [...used, ...further], options);
  if (further.length === 0) return reading;
  const named = await reading.catch(() => undefined);
  if (named?.hasHeader) return named;
  const all = { ...options, columns: undefined };
  const unguided = await readLike(source, [], named ? { ...all, header: false } : all);
  return unguided.hasHeader ? reading : unguided;
}

async function readMatched(
  source: Source,
  saved: SavedModel,
  options: ReadOptions,
  extras?: readonly ColumnSchema[],
): Promise<ModelRows> {
  const { model, aliases } = saved;
  const { schema, usedColumns } = model;
  const names = schema.columns.map(({ name }) => name);
  const hadNoHeader = names.every((name) => READERS_NAME.test(name));
  const isUnnamed = hadNoHeader || names.every(isLibrarysName);
  const isByName = extras && !isUnnamed && !aliases && usedColumns.length > 0;
  const columns = isByName ? [...usedColumns, ...extras.map(({ name }) => name)] : undefined;
  const used = schema.columns.filter(({ unused }) => !unused);
  const further = (extras ?? []).filter(({ name }) => lacking([name], used).length > 0);
  let file = hadNoHeader
    ? await readLike(source, [], options)
    : await readByName(source, used, further, { ...options, columns });

  const hasNames =
    file.hasHeader && (!isUnnamed || lacking(names, file.columns).length < names.length);
  const found = hasNames
    ? matchByName(saved, file)
    : matchByPosition(model, file, (column) => holdsTarget(model, column, file));
  const isRenamed = ([name, own]: [string, string]): boolean =>
    looseColumnName(name) !== looseColumnName(own);
  if (hadNoHeader || [...found].some(isRenamed)) {
    // Only now is it known which column is which, and so that 007 is a code and not a number.
    const owners = new Map(used.map((column) => [found.get(column.name), column]));
    const inOrder = file.columnNames.map((name) => {
      const extra = further.find((column) => !isRenamed([column.name, name]));
      return { ...(owners.get(name) ?? extra ?? { unused: true }), name };
    });
    file = await readLike(
      source,
      inOrder,
      file.hasHeader ? options : { ...options, header: false },
    );
  }

  const { rowCount } = file;
  const byName = new Map(file.columns.map((column) => [column.name, column]));
  const empty = { kind: "number" as const, values: new Float64Array(rowCount).fill(Number.NaN) };
  const features = schema.columns.map(({ name, unused }) => ({
    ...((!unused && byName.get(found.get(name) as string)) || empty),
    name,
  }));
  checkFinite(features);
  const taken = `Columns are taken in the model's order: ${featureList([...found.keys()])}.`;
  const isAsExpected = hasNames || (hadNoHeader && !file.hasHeader);
  const warnings = isAsExpected ? file.warningParts : [...file.warningParts, taken];
  const fitted = new Set([...found.values(), ...(hasNames ? names : [])]);
  return {
    X: new Table({ rowCount, columns: features }, { warnings }),
    file,
    others: file.columns.filter(({ name }) => !fitted.has(name)),
  };
}

/**
 * Of the columns that the model has no use for, only `extras` are read, where the file has them.
 * Without `extras`, all are.
 */
export async function readModelRows(
  source: Source,
  saved: SavedModel,
  options: ReadOptions,
  extras?: readonly ColumnSchema[],
): Promise<ModelRows> {
  try {
    return await readMatched(source, saved, options, extras);
  } catch (error) {
    throw (await swapBehind(error, saved.model, () => readTable(source, options))) ?? error;
  }
}
