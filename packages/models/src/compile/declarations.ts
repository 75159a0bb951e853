// The types that a compiled module exports.
import type { ColumnSchema, Schema } from "@sepal/linalg";
import { isRequired } from "../data/expected-columns.js";
import type { Label } from "../data/labels.js";
import { quoted } from "./link.js";

export interface Signature extends Schema {
  /** The columns in which a missing value is refused. */
  readonly needed: ReadonlySet<string>;
  /** Undefined for a regressor. */
  readonly classes?: readonly Label[];
  readonly hasInterval: boolean;
}

function union(values: readonly Label[]): string {
  return values.map((value) => (typeof value === "string" ? quoted(value) : value)).join(" | ");
}

/** Categories that all spell whole numbers or booleans, as imported ones can, may be given as those. */
function categoryType(categories: readonly string[]): string {
  const areLiterals = categories.every((text) => /^(?:0|-?[1-9]\d{0,14}|true|false)$/.test(text));
  return [union(categories), ...(areLiterals ? categories : [])].join(" | ");
}

function valueType({ kind, categories, openEnded, notation, binary }: ColumnSchema): string {
  if (kind === "string")
    return categories?.length && !openEnded ? categoryType(categories) : "string";
  if (kind === "date") return "Date | string";
  if (kind === "boolean") return "boolean";
  if (binary) return "number | boolean";
  return notation?.unit || notation?.decimal === "," ? "number | string" : "number";
}

function rowType({ columns, named, needed }: Signature): string {
  const fields = columns.map((column) => {
    const { name, kind, unused } = column;
    const type =
      unused || !kind ? "unknown" : valueType(column) + (needed.has(name) ? "" : " | null");
    if (!named) return `  ${type},`;
    const key = /^[a-z_]\w*$/i.test(name) ? name : quoted(name);
    return `  ${key}${isRequired(column) ? "" : "?"}: ${type};`;
  });
  return (named ? ["{", ...fields, "}"] : ["readonly [", ...fields, "]"]).join("\n");
}

/** Each type by its name. */
export function typesOf(signature: Signature): Record<string, string> {
  const { classes, hasInterval } = signature;
  const fields = classes
    ? // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the module's own template type.
      ["label: Label", "probabilities: Record<`${Label}`, number>"]
    : ["value: number", `interval: ${hasInterval ? "{ low: number; high: number }" : "null"}`];
  const cell = "value: string | number | boolean | null";
  fields.push(
    `reasons: { column: string; ${cell}; effect: number }[]`,
    `notes: { kind: string; column?: string; ${cell.replace(":", "?:")}; message: string }[]`,
  );
  return {
    Row: rowType(signature),
    Label: classes ? union(classes) : "number",
    Answer: ["{", ...fields.map((field) => `  ${field};`), "}"].join("\n"),
  };
}

/** So that the code passes whatever a project's own `lib` is. */
export const LIB_REFERENCE = '/// <reference lib="es2022" />';

export const PREDICT_TYPE =
  '(row: Row, options?: { reasons?: number; unknown?: "note" | "error" }) => Answer';
