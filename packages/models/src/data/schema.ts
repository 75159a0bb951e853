// What a fitted model remembers of how its columns were written.
import type { ColumnKind, ColumnSchema, Schema } from "@sepal/linalg";
import { textConverter } from "@sepal/linalg/cells";
import type { Features } from "./features.js";
import { countCodes } from "./rows.js";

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
function describeTexts(features: Features, col: number, held: ReadonlySet<string>): ColumnDetails {
  const { cols, data, columns } = features;
  const texts = columns[col].categories ?? [];
  const counts = countCodes(data, texts.length, col, cols);
  const present = texts.filter((_, code) => counts[code] > 0);
  const convert = textConverter({
    ...columns[col],
    categories: present.filter((text) => held.has(text)),
  });
  const categories = present.filter((text) => held.has(text) || convert(text) !== text).sort();
  const heldLessOthers = counts.reduce(
    (sum, count, code) => sum + (held.has(texts[code]) ? count : -count),
    0,
  );
  return heldLessOthers < 0 ? { categories, openEnded: true } : { categories };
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
      return { ...details, ...describeTexts(features, col, texts) };
    }
    const mayBeBinary = kind === "number" && features.named;
    const binary = mayBeBinary && everyValue(features, col, (value) => value === 0 || value === 1);
    return binary ? { ...details, binary } : details;
  });
}

/** For a step inside a model, that model. It is known only in memory, so no file repeats a schema. */
const owners = new WeakMap<InputShape["columns"], InputShape>();

export function inheritCategories(inner: InputShape, outer: InputShape): void {
  owners.set(inner.columns, outer);
}

/** What a step knows of its columns of text. With no list of categories, NA may be one of them. */
function inheritedDetails({ columns }: InputShape): ColumnDetails[] {
  const outer = owners.get(columns);
  const byName = new Map(outer?.columns.map(({ name }, col) => [name, outer.schema?.[col]]));
  return columns.map(({ name, kind }) => {
    if (kind !== "string") return {};
    const details = byName.get(name);
    return details?.categories ? details : { notation: { usualMissing: false } };
  });
}

export function schemaOf(shape: InputShape): Schema {
  const { named, version1Text, schema = inheritedDetails(shape) } = shape;
  const columns = shape.columns.map(({ name, kind }, col): ColumnSchema => {
    if (version1Text) return { name, kind, verbatim: true };
    const { empty, ...details } = schema[col];
    return { name, ...(!empty && { kind }), ...details };
  });
  return { columns, named };
}
