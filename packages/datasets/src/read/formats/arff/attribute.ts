import { type ColumnKind, show, showList } from "@sepal/linalg";
import { isMissing } from "@sepal/linalg/cells";
import type { RawCell } from "../../cells/read-cell.js";
import { invalidFile } from "../../source.js";
import { dateReader } from "./date-pattern.js";
import { fieldsOf, inBraces, tokensOf, unquote, wordsOf } from "./values.js";

export interface Attribute {
  readonly name: string;
  readonly kind: ColumnKind;
  /** What a sparse row holds where it is silent. */
  readonly zero: string | null;
  /** A value as a cell, or undefined if the attribute rules it out. */
  read(text: string): RawCell;
  /** Whether a word such as NA may be one of its values. */
  readonly allowsMarkers?: boolean;
  /** What the attribute allows, as a message puts it. */
  readonly rule?: string;
}

type Type = Omit<Attribute, "name">;

const asWritten = (text: string): string => text;

export function attributeOf(text: string, line: number): Attribute {
  const tokens = tokensOf(text);
  const [keyword = "", name, type = "", ...rest] = wordsOf(tokens);
  if (/^@attribute$/i.test(keyword) && name !== undefined) {
    const list = type === "{" ? inBraces(tokens.slice(tokens.indexOf("{"))) : undefined;
    const found = list ? nominalType(list) : namedType(type.toLowerCase(), unquote(rest.join(" ")));
    if (found) return { name: unquote(name), ...found };
  }
  throw invalidFile(
    `There is ${show(text)} in line ${line}, where an @attribute that is numeric, string, a {list} or a date by year, month and day is expected.`,
  );
}

function namedType(type: string, pattern: string): Type | undefined {
  if (/^(?:numeric|real|integer)\b/.test(type))
    return { kind: "number", zero: "0", read: javaNumber };
  if (type === "string")
    return { kind: "string", zero: null, read: asWritten, allowsMarkers: true };
  if (type !== "date") return undefined;
  if (pattern === "") return { kind: "date", zero: null, read: asWritten };
  const timeOf = dateReader(pattern);
  if (!timeOf) return undefined;
  const read = (text: string): RawCell => {
    const time = timeOf(text);
    if (!Number.isNaN(time)) return new Date(time);
    // Any other spelling would be a guess at the order of the fields.
    return /^\d{4}-\d\d-\d\d/.test(text) && !/y.d+.M/.test(pattern) ? text : undefined;
  };
  return { kind: "date", zero: null, read, rule: `has the pattern ${show(pattern)}` };
}

/** Java reads NaN, and a letter for the type after a number. */
function javaNumber(text: string): string | null {
  if (text[text.length - 1] <= "9") return text;
  return /^[-+]?NaN$/.test(text) ? null : text.replace(/(?<=[\d.])[dDfF]$/, "");
}

function nominalType(list: readonly string[]): Type {
  const [fields, words] = [fieldsOf(list), wordsOf(list)].map((values) =>
    values.filter(Boolean).map(unquote),
  );
  const values = list.includes(",") ? fields : words;
  const allowed = new Set([...fields, ...words]);
  return {
    kind: values.every((value) => /^(?:true|false)$/i.test(value)) ? "boolean" : "string",
    zero: values[0] ?? null,
    read: (text) => (allowed.has(text) ? text : undefined),
    allowsMarkers: values.some((value) => isMissing(value)),
    rule: `lists only ${showList(values)}`,
  };
}
