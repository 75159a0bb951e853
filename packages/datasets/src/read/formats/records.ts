import { checkLimit, looseColumnName, show } from "@sepal/linalg";
import type { Table } from "../../table/table.js";
import type { Context } from "../cells/context.js";
import { declaredKinds } from "../cells/expectations.js";
import { type RawCell, spellCell } from "../cells/read-cell.js";
import { isNested, type RawColumn, readColumns } from "../cells/read-columns.js";
import { readRows } from "../grid/read-grid.js";
import { invalidFile } from "../source.js";

/** JSON gives objects, and a pickle gives Maps. */
type Dict = Record<string, unknown> | Map<string, unknown>;

function isDict(value: unknown): value is Dict {
  return isNested(value) && !Array.isArray(value) && !ArrayBuffer.isView(value);
}

function keysOf(dict: Dict): string[] {
  return dict instanceof Map ? [...dict.keys()] : Object.keys(dict);
}

function get(dict: Dict, key: string): unknown {
  if (dict instanceof Map) return dict.get(key);
  return Object.hasOwn(dict, key) ? dict[key] : undefined;
}

function valuesOf(dict: Dict): unknown[] {
  return dict instanceof Map ? [...dict.values()] : Object.values(dict);
}

/** Every key that any of them has, in the order first seen. */
function allKeys(dicts: readonly Dict[], limit: "rows" | "columns"): string[] {
  const keys = new Set<string>();
  let previous: string[] = [];
  for (const dict of dicts) {
    const own = keysOf(dict);
    for (let i = 0; i < own.length; i++) if (own[i] !== previous[i]) keys.add(own[i]);
    checkLimit(limit, keys.size, "The file");
    previous = own;
  }
  return [...keys];
}

interface RecordDetails {
  /** What the records are filed under, which becomes a first column with no name. */
  readonly keys?: readonly unknown[];
  readonly lines?: readonly number[];
  /** A key that stands for no name. */
  readonly unnamed?: string;
}

export function readRecords(
  items: readonly unknown[],
  context: Context,
  { keys, lines, unnamed }: RecordDetails = {},
): Promise<Table> {
  const stray = items.findIndex((item) => !isDict(item));
  if (stray >= 0) {
    throw invalidFile(
      `There is ${show(items[stray])} in ${context.place} ${lines?.[stray] ?? stray + 1}, where a record such as {"age": 31} is expected.`,
      { rows: [stray], value: items[stray] },
    );
  }
  const records = items as readonly Dict[];
  const columns = allKeys(records, "columns").map(
    (name): RawColumn => ({
      name: name === unnamed ? "" : name,
      cells: () => records.map((record) => get(record, name)),
    }),
  );
  if (keys) columns.unshift({ name: "", cells: () => keys });
  return readColumns({ columns, rowCount: records.length, lines }, context);
}

/** Finds the table in a JSON or pickled value: records, rows or columns, as pandas lays them out. */
export function readValue(value: unknown, context: Context): Promise<Table> {
  if (Array.isArray(value)) {
    if (value.length === 0) throw invalidFile("The file is empty: it has no records.");
    return value.every(isRow) ? readRows(value, context) : readRecords(value, context);
  }
  if (!isDict(value)) {
    throw invalidFile(`The file holds ${show(value)}, where a list of records is expected.`);
  }
  const keys = keysOf(value);
  const values = valuesOf(value);
  const [names, data, index] = ["columns", "data", "index"].map((key) => get(value, key));
  if (isRow(names) && Array.isArray(data) && data.every(Array.isArray)) {
    return readSplit(names, data, index, context);
  }
  const schema = get(value, "schema");
  if (isDict(schema) && get(schema, "pandas_version") && Array.isArray(data)) {
    // In this layout pandas gives the name "index" to an index that has none.
    const isIndexed = [get(schema, "primaryKey")].flat().includes("index");
    return readRecords(data, context, { unnamed: isIndexed ? "index" : undefined });
  }
  const lists = keys.filter((_, i) => Array.isArray(values[i]) && values[i].some(isDict));
  if (lists.length === 1) {
    if (keys.length > 1) {
      context.warnings.push(`The records under ${show(lists[0])} are read, and the rest left out.`);
    }
    return readRecords(get(value, lists[0]) as unknown[], context);
  }
  if (values.length > 0 && values.every(Array.isArray)) {
    const columns = keys.map((name, j): RawColumn => ({ name, cells: () => values[j] }));
    return readColumns({ columns, rowCount: values[0].length }, context);
  }
  if (values.length === 0 || !values.every(isDict)) return readRecords([value], context);
  if (!areColumns(keys, values, context)) return readRecords(values, context, { keys });
  const rowKeys = allKeys(values, "rows");
  const columns = keys.map(
    (name, j): RawColumn => ({ name, cells: () => rowKeys.map((key) => get(values[j], key)) }),
  );
  columns.unshift({ name: "", cells: () => rowKeys });
  return readColumns({ columns, rowCount: rowKeys.length }, context);
}

function isRow(value: unknown): value is RawCell[] {
  return Array.isArray(value) && !value.some(isNested);
}

function readSplit(
  names: readonly RawCell[],
  rows: readonly unknown[][],
  index: unknown,
  context: Context,
): Promise<Table> {
  const ragged = rows.findIndex((row) => row.length !== names.length);
  if (ragged >= 0) {
    throw invalidFile(
      `There are ${rows[ragged].length} values in record ${ragged + 1}, but ${names.length} columns.`,
      { rows: [ragged] },
    );
  }
  const columns = names.map(
    (name, j): RawColumn => ({ name: spellCell(name), cells: () => rows.map((row) => row[j]) }),
  );
  if (Array.isArray(index)) columns.unshift({ name: "", cells: () => index });
  return readColumns({ columns, rowCount: rows.length }, context);
}

/** Whether dictionaries in a dictionary are columns keyed by row, rather than records by name. */
function areColumns(keys: readonly string[], dicts: readonly Dict[], context: Context): boolean {
  const inner = keysOf(dicts[0]);
  const kindOf = declaredKinds(context.options);
  const listed = new Set(context.options.columns?.map(looseColumnName));
  const isExpected = (name: string): boolean =>
    Boolean(kindOf(name)) || listed.has(looseColumnName(name));
  if (keys.some(isExpected) !== inner.some(isExpected)) return keys.some(isExpected);
  if (areRowNumbers(keys) !== areRowNumbers(inner)) return areRowNumbers(inner);
  // A column holds one type of value, and a record usually several.
  const types = dicts.map((dict) => {
    const present = valuesOf(dict).filter(
      (cell) => cell !== null && cell !== "NaN" && !Number.isNaN(cell),
    );
    return new Set(present.map((cell) => (typeof cell === "bigint" ? "number" : typeof cell)));
  });
  if (types.some(({ size }) => size > 1)) return false;
  if (new Set(types.flatMap((set) => [...set])).size > 1) return true;
  // Every column has every row, where a record may leave a value out.
  if (dicts.some((dict) => keysOf(dict).length !== inner.length)) return false;
  // Numbers both ways are pandas' own labels, and columns its default. Other tables are long.
  const isByColumn = areRowNumbers(keys) || inner.length > keys.length;
  const [taken, other] = isByColumn ? ["column", "row"] : ["row", "column"];
  context.warnings.push(
    `Each outer key, such as ${show(keys[0].trim())}, is taken as a ${taken}. If it is a ${other}, save the file as a list of records.`,
  );
  return isByColumn;
}

/** Years are as likely to name columns. */
function areRowNumbers(keys: readonly string[]): boolean {
  const areAll = (form: RegExp): boolean => keys.every((key) => form.test(key));
  return areAll(/^ *\d+$/) && !areAll(/^ *(?:19|20)\d\d$/);
}
