// What the options say of each column before its cells are seen.
import { type Column, type ColumnKind, type ColumnSchema, looseColumnName } from "@sepal/linalg";
import type { ReadOptions } from "../read-options.js";

export interface Expectation {
  /** What it is declared to hold. */
  readonly kind?: ColumnKind;
  /** How a model read it in training. */
  readonly like?: ColumnSchema;
  /** The model has no use for it, so what would be refused makes it text instead. */
  readonly isLenient?: boolean;
}

/** Looks a column up by name. An exact name wins over a loose one. */
function lookup<Item>(
  entries: readonly (readonly [string, Item])[],
): (name: string) => Item | undefined {
  const exact = new Map(entries);
  const loose = new Map(entries.map(([name, item]) => [looseColumnName(name), item]));
  return (name) => exact.get(name) ?? loose.get(looseColumnName(name));
}

function modelColumns({ like }: ReadOptions): (name: string) => ColumnSchema | undefined {
  return lookup(like?.schema.columns.map((column) => [column.name, column] as const) ?? []);
}

/** Looks a column's kind up in the `kinds` option, and then in `like`. */
export function declaredKinds(options: ReadOptions): (name: string) => ColumnKind | undefined {
  const declared = lookup(Object.entries(options.kinds ?? {}));
  const known = modelColumns(options);
  return (name) => declared(name) ?? known(name)?.kind;
}

/** The model's columns, if they can be told in the file only by their order. */
export function byPosition(
  header: readonly string[],
  options: ReadOptions,
): readonly ColumnSchema[] | undefined {
  const schema = options.like?.schema;
  if (schema?.columns.length !== header.length || header.some(modelColumns(options)))
    return undefined;
  return schema.named && header.some(Boolean) ? undefined : schema.columns;
}

export function expectationsOf(names: readonly string[], options: ReadOptions): Expectation[] {
  const declared = lookup(Object.entries(options.kinds ?? {}));
  const known = modelColumns(options);
  const inOrder = byPosition(names, options);
  return names.map((name, j) => {
    const kind = declared(name);
    const column = inOrder?.[j] ?? known(name);
    if (!column?.kind || column.unused || (kind && kind !== column.kind)) {
      return { kind, isLenient: options.like !== undefined && !kind };
    }
    return { kind: column.kind, like: column.verbatim ? undefined : column };
  });
}

/** The options for one column: the markers of a missing value that training had still hold. */
export function optionsFor({ like, isLenient }: Expectation, options: ReadOptions): ReadOptions {
  const inherited = like?.notation?.missing ?? (isLenient ? markersOf(options) : undefined);
  return {
    ...options,
    missing: inherited ? [...new Set([...inherited, ...(options.missing ?? [])])] : options.missing,
    usualMissing: options.usualMissing ?? like?.notation?.usualMissing,
  };
}

/** Markers are given for a whole file, so they hold for the label too, which is not in the schema. */
function markersOf({ like }: ReadOptions): readonly string[] | undefined {
  return like?.schema.columns.find(({ unused, kind }) => kind && !unused)?.notation?.missing;
}

/** What a column's cells are converted by, where nothing about them is left to guess. */
export function schemaFor(
  name: string,
  { kind, like }: Expectation,
  { missing, usualMissing }: ReadOptions,
): ColumnSchema | undefined {
  if (!like && kind !== "boolean" && kind !== "date") return undefined;
  return { ...like, name, kind, notation: { ...like?.notation, missing, usualMissing } };
}

/** A column whose notation also has how missing values are marked, or left out. */
export function withMarkers(
  { notation: own, ...column }: Column,
  { missing, usualMissing }: ReadOptions,
  optional: boolean,
): Column {
  const notation = {
    ...own,
    ...(optional && { optional }),
    ...(missing?.length && { missing: [...missing] }),
    ...(column.kind === "string" && usualMissing === false && { usualMissing }),
  };
  return Object.keys(notation).length > 0 ? { ...column, notation } : column;
}
