// Which of the caller's columns is which of a model's.
import { type ColumnSchema, findColumns, looseColumnName, SepalError } from "@sepal/linalg";
import { takesAnyNumber } from "./column-converter.js";
import { type InputShape, schemaOf } from "./schema.js";

/** What can be worked out once for a model, so that one row costs little. */
export interface Expected {
  readonly columns: readonly ColumnSchema[];
  readonly names: readonly string[];
  /** For each column, whether a number needs no converting. */
  readonly isPlain: readonly boolean[];
  readonly arePlain: boolean;
  readonly hasText: boolean;
}

const expectations = new WeakMap<object, Expected>();

export function expectedBy(shape: InputShape): Expected {
  const key = shape.schema ?? shape.columns;
  let expected = expectations.get(key);
  if (!expected) {
    const { columns } = schemaOf(shape);
    const isPlain = columns.map(takesAnyNumber);
    expected = {
      columns,
      names: columns.map(({ name }) => name),
      isPlain,
      arePlain: !isPlain.includes(false),
      hasText: columns.some(({ kind }) => kind === "string"),
    };
    expectations.set(key, expected);
  }
  return expected;
}

export function isRequired(column: ColumnSchema): boolean {
  return !!column.kind && !column.unused && !column.notation?.optional;
}

export function checkWidth(cols: number, { columns }: Expected): void {
  if (cols === columns.length) return;
  throw new SepalError(
    "shape-mismatch",
    `The model was fitted on ${columns.length} columns, but X has ${cols}.`,
  );
}

/** Where each of the model's columns is among some names, or -1. One that is required must be there. */
export function positionsAmong(
  available: readonly string[],
  { columns, names }: Expected,
  all: boolean,
): number[] {
  const own = new Set(names);
  const exact = new Set(available);
  const spare = new Set(available.filter((name) => !own.has(name)).map(looseColumnName));
  const wanted = columns.filter(
    (column) =>
      !column.unused &&
      ((all && isRequired(column)) ||
        exact.has(column.name) ||
        spare.has(looseColumnName(column.name))),
  );
  // A name that is exactly another of the model's never stands in for this one.
  const claimed = names.filter((name, col) => columns[col].unused && exact.has(name));
  const found = findColumns(available, [...wanted.map(({ name }) => name), ...claimed]);
  const positions = new Map(wanted.map((column, index) => [column, found[index]]));
  return columns.map((column) => positions.get(column) ?? -1);
}

/** For a record, the key of each of the model's columns, if it spells any of them otherwise. */
export function keyFinder(expected: Expected): (record: object) => (string | undefined)[] {
  let own: { exact: Set<string>; loose: Set<string> } | undefined;
  let last: { keys: string[]; found: (string | undefined)[] } | undefined;
  return (record) => {
    const { names } = expected;
    const keys = Object.keys(record);
    if (last?.keys.length === keys.length && last.keys.every((key, at) => key === keys[at]))
      return last.found;
    own ??= { exact: new Set(names), loose: new Set(names.map(looseColumnName)) };
    const { exact, loose } = own;
    const isRespelt = keys.some((key) => !exact.has(key) && loose.has(looseColumnName(key)));
    const found = isRespelt ? positionsAmong(keys, expected, false).map((at) => keys[at]) : [];
    last = { keys, found };
    return found;
  };
}
