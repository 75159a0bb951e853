// What a fitted model remembers of how its columns were written.
import type { ColumnKind, ColumnSchema, Schema } from "@sepal/linalg";
import { textConverter } from "@sepal/linalg/cells";
import type { Features } from "./features.js";

/** A column that a model was fitted on. */
export interface InputColumn {
  readonly name: string;
  readonly kind: ColumnKind;
}

/** What a column's schema adds to its name and kind. */
export interface ColumnDetails extends Omit<ColumnSchema, "name" | "kind" | "verbatim"> {
  /** Training had no value in it, so its kind is not known. */
  readonly empty?: boolean;
}

/** What a model remembers of its input, so that prediction can replay it. */
export interface InputShape {
  readonly columns: readonly InputColumn[];
  /** Whether the columns had names. If so, they are matched by name. */
  readonly named: boolean;
  /** For each column. Only the outermost model has it, and only if there is something to add. */
  readonly schema?: readonly ColumnDetails[];
  /** How a model from format version 1 compares texts. It has no schema. */
  readonly version1Text?: "exact" | "lowerCase";
}

export function shapeOf({ columns, named }: Features): InputShape {
  return { columns: columns.map(({ name, kind }) => ({ name, kind })), named };
}

function everyValue(
  { cols, data }: Features,
  col: number,
  test: (value: number) => boolean,
): boolean {
  for (let cell = col; cell < data.length; cell += cols) {
    if (!Number.isNaN(data[cell]) && !test(data[cell])) return false;
  }
  return true;
}

/**
 * A column's texts that the model holds anyway, so that the schema gives away no other. A text that
 * would be taken for one of those, or for a missing value, is listed too, which keeps it apart.
 */
function categoriesOf(features: Features, col: number, held: ReadonlySet<string>): string[] {
  const column = features.columns[col];
  const isPresent = new Uint8Array(column.categories?.length ?? 0);
  const { cols, data } = features;
  for (let cell = col; cell < data.length; cell += cols)
    if (data[cell] >= 0) isPresent[data[cell]] = 1;
  const present = column.categories?.filter((_, code) => isPresent[code]) ?? [];
  const convert = textConverter({
    ...column,
    categories: present.filter((text) => held.has(text)),
  });
  return present.filter((text) => held.has(text) || convert(text) !== text).sort();
}

/** `held` gives every text in the fitted state. */
export function describeColumns(
  features: Features,
  isUsed: readonly boolean[],
  held: () => ReadonlySet<string>,
): ColumnDetails[] {
  let texts: ReadonlySet<string> | undefined;
  return features.columns.map(({ kind, notation }, col) => {
    const empty = kind === "number" && everyValue(features, col, () => false);
    if (!isUsed[col]) return { unused: true, ...(empty && { empty }) };
    if (empty) return { empty };
    const details = notation ? { notation } : {};
    if (kind === "string") {
      texts ??= held();
      return { ...details, categories: categoriesOf(features, col, texts) };
    }
    const mayBeBinary = kind === "number" && features.named;
    const binary = mayBeBinary && everyValue(features, col, (value) => value === 0 || value === 1);
    return binary ? { ...details, binary } : details;
  });
}

export function schemaOf({ columns, named, schema, version1Text }: InputShape): Schema {
  const described = columns.map(({ name, kind }, col): ColumnSchema => {
    // A step inside a model lists no categories, so it cannot rule out that NA is one.
    const unlisted: ColumnDetails =
      kind === "string" && !version1Text ? { notation: { usualMissing: false } } : {};
    const { empty, ...details } = schema?.[col] ?? unlisted;
    return { name, ...(!empty && { kind }), ...details, ...(version1Text && { verbatim: true }) };
  });
  return { columns: described, named };
}
